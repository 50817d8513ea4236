import type { PageCommand, PageMessage, PageState } from '../src/editor/page-messages';
import { type Child, element } from './elements';

const MISSES_SHOWN = 8;

type Send = (message: PageMessage) => void;

/** All that stands above the statement. */
export function summary(state: PageState, send: Send): HTMLElement {
  const { verdict, coverage, isScoring } = state;
  const button = (
    command: PageCommand,
    label: string,
    properties: Partial<HTMLButtonElement> = {},
  ): HTMLElement =>
    element('button', { id: command, onclick: () => send({ type: 'run', command }), ...properties }, label);

  return element(
    'header',
    {},
    element('h1', {}, ...state.title.split(/(?<=\.|__)/).flatMap((part) => [part, element('wbr', {})])),
    element('p', { className: 'muted' }, state.facts.join(' · ')),
    element(
      'div',
      { className: 'actions' },
      button('score', isScoring ? 'Scoring…' : 'Score', { className: 'primary', disabled: isScoring }),
      verdict?.hasFailures && button('showFailure', 'Show Failure'),
      !coverage && button('revealGold', 'Reveal Gold'),
      coverage?.canCompare && button('compareAll', 'Compare', { title: 'Compare with Gold' }),
      button('openTerminal', 'Terminal'),
    ),
    verdict && verdictCard(verdict),
    coverage && coverageCard(coverage, send),
  );
}

function verdictCard({
  label,
  counts,
  resolved,
  isStale,
  notes,
  warnings,
}: NonNullable<PageState['verdict']>): Child {
  return element(
    'section',
    { className: `card verdict ${isStale ? 'stale' : resolved ? 'resolved' : 'unresolved'}`, role: 'status' },
    element('h2', {}, element('strong', {}, label), ' ', counts),
    isStale && element('p', {}, 'Stale: the files have changed since this score.'),
    element('p', { className: 'muted' }, notes),
    ...warnings.map((warning) => element('p', { className: 'warning' }, warning)),
  );
}

function coverageCard({ note, meters, misses }: NonNullable<PageState['coverage']>, send: Send): Child {
  const gauges = meters.flatMap(({ label, done, total, detail }) => [
    element('span', {}, label),
    element('progress', { max: total || 1, value: done, ariaLabel: label }),
    element('span', {}, `${done}/${total}`),
    element('span', { className: 'muted' }, detail),
  ]);
  const items = misses.slice(0, MISSES_SHOWN).map(({ label, status, path }) => {
    const name = path
      ? element('button', { className: 'link', onclick: () => send({ type: 'open', path }) }, label)
      : element('code', {}, label);
    return element('li', { title: status }, name, ' ', element('span', { className: 'muted' }, status));
  });
  const more = misses.length - items.length;
  return element(
    'section',
    { className: 'card coverage' },
    element('h2', {}, element('strong', {}, 'Gold coverage')),
    note !== '' && element('p', {}, note),
    element('div', { className: 'meters' }, ...gauges),
    element('ul', {}, ...items, more > 0 && element('li', { className: 'muted' }, `and ${more} more`)),
  );
}
