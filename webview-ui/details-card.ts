import type { PageActivity, PageCoverage, PageMeasure, PageState } from '../src/editor/page-messages';
import { commandButton, type Send } from './buttons';
import { type Child, element } from './elements';
import { fold, stepLinks } from './folds';

/** The figures, each folded behind a line that says their gist. */
export function detailsCard({ coverage, completed, activity }: PageState, send: Send): Child {
  const folds = [
    activity && activityFold(activity, send),
    coverage && coverage.meters.length > 0 && coverageFold(coverage),
    completed && completedFold(completed),
  ];
  return folds.some(Boolean) && element('section', { className: 'card figures' }, ...folds);
}

function activityFold({ label, flags, uninterpreted, lookups }: PageActivity, send: Send): HTMLElement {
  const gist = [label, ...flags.flatMap((flag) => [' · ', element('span', { className: 'flag' }, flag)])];
  return fold(
    'activity',
    'Activity',
    element('span', {}, ...gist),
    element('p', {}, uninterpreted.message, ' ', ...stepLinks(uninterpreted, send)),
    ...lookups.map((lookup) =>
      element(
        'p',
        {},
        lookup.message,
        ' ',
        element('code', {}, lookup.command),
        ' ',
        ...stepLinks(lookup, send),
      ),
    ),
    commandButton(send, 'importTrajectory', 'Import Trajectory…', { className: 'link' }),
  );
}

function coverageFold({ meters, measures }: PageCoverage): HTMLElement {
  const gauges = meters.flatMap(({ label, done, total, detail }) => [
    element('span', {}, label),
    element('progress', { max: total || 1, value: done, ariaLabel: label }),
    element('span', {}, `${done}/${total}`),
    element('span', { className: 'muted' }, detail),
  ]);
  return fold(
    'coverage',
    'Gold coverage',
    meters.map(({ label, done, total }) => `${done}/${total} ${label.toLowerCase()}`).join(', '),
    element('div', { className: 'meters' }, ...gauges),
    measures.length > 0 && measureTable(measures),
    measures.length > 0 &&
      element(
        'p',
        { className: 'muted' },
        'Inspection is what was read, and modification what was changed, in source files. ',
        "The ranges are of the 28 agents in LoLBench's paper, which counts only files and functions that existed before.",
      ),
  );
}

function measureTable(measures: readonly PageMeasure[]): HTMLElement {
  const head = (text: string, colSpan = 1): HTMLElement => element('th', { scope: 'col', colSpan }, text);
  const rows = measures.flatMap((measure, index) => [
    measure.group !== measures[index - 1]?.group &&
      element('tr', {}, element('th', { colSpan: 5, className: 'group' }, measure.group)),
    element(
      'tr',
      {},
      element('th', { scope: 'row', ariaLabel: `${measure.group}, ${measure.unit}` }, measure.unit),
      element('td', {}, measure.includingAdded),
      element('td', {}, measure.value),
      element('td', { className: 'scale-cell' }, scale(measure)),
      element('td', { className: 'muted' }, measure.published),
    ),
  ]);
  const heads = element(
    'tr',
    { className: 'muted' },
    head(''),
    head('All'),
    head('Existing'),
    head("Paper's range", 2),
  );
  return element('table', { className: 'measures' }, heads, ...rows);
}

/** The value as a dot, over the paper's range as a band. */
function scale({ share, range }: PageMeasure): HTMLElement {
  const part = (className: string, [from, to]: readonly [number, number]): HTMLElement => {
    const node = element('span', { className });
    Object.assign(node.style, { left: `${from * 100}%`, width: `${(to - from) * 100}%` });
    return node;
  };
  const parts = [range && part('band', range), share !== null && part('dot', [share, share])];
  return element('div', { className: 'scale', ariaHidden: 'true' }, ...parts);
}

function completedFold({ label, sections }: NonNullable<PageState['completed']>): HTMLElement {
  const items = sections.map(({ name, status }) =>
    element('li', {}, name, ' ', element('span', { className: 'muted' }, status)),
  );
  return fold('completed', 'Completed', label, element('ul', {}, ...items));
}
