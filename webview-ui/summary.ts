import type { PageState } from '../src/editor/page-messages';
import { commandButton, linkButton, type Send } from './buttons';
import { type Child, element } from './elements';
import { patchCard } from './patch-card';
import { verdictCard } from './verdict-card';

const MISSES_SHOWN = 8;

/** All that stands above the statement. */
export function summary(state: PageState, send: Send): HTMLElement {
  const { verdict, coverage, patch, isScoring, unscorable } = state;
  const button = commandButton.bind(undefined, send);
  const disabled = isScoring || unscorable !== undefined;

  return element(
    'header',
    {},
    element('h1', {}, ...state.title.split(/(?<=\.|__)/).flatMap((part) => [part, element('wbr', {})])),
    element('p', { className: 'muted' }, state.facts.join(' · ')),
    element(
      'div',
      { className: 'actions' },
      button('score', isScoring ? 'Scoring…' : 'Score', { className: 'primary', disabled }),
      verdict?.hasFailures && button('showFailure', 'Show Failure'),
      !coverage && button('revealGold', 'Reveal Gold'),
      coverage?.canCompare && button('compareAll', 'Compare', { title: 'Compare with Gold' }),
      button('openTerminal', 'Terminal'),
    ),
    unscorable !== undefined && element('p', { className: 'card warning' }, unscorable),
    verdict && verdictCard(verdict, send),
    patch && patchCard(patch, send),
    coverage && coverageCard(coverage, send),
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
    const name = path ? linkButton(send, { type: 'open', path }, label) : element('code', {}, label);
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
