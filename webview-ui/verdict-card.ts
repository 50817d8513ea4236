import type { PageState } from '../src/editor/page-messages';
import { commandButton, linkButton, type Send } from './buttons';
import { element, withCode } from './elements';

export function verdictCard(verdict: NonNullable<PageState['verdict']>, send: Send): HTMLElement {
  const { label, counts, resolved, isStale, notes, marks, warnings, checks } = verdict;
  const badges = marks.map((mark) => element('span', { className: 'badge' }, mark));
  return element(
    'section',
    { className: `card verdict ${isStale ? 'stale' : resolved ? 'resolved' : 'unresolved'}`, role: 'status' },
    element('h2', {}, element('strong', {}, label), ' ', counts, ...badges),
    isStale && element('p', {}, 'Stale: the files have changed since this score.'),
    element('p', { className: 'muted' }, notes),
    ...warnings.map(({ message, isCause, location }) =>
      element(
        'p',
        { className: isCause ? 'warning cause' : 'warning' },
        ...withCode(message),
        ' ',
        location && linkButton(send, { type: 'locate', ...location }, 'Go to line'),
      ),
    ),
    checks.length > 0 &&
      element(
        'div',
        { className: 'actions' },
        ...checks.map(({ command, label, isRunning }) =>
          commandButton(send, command, isRunning ? 'Checking…' : label, { disabled: isRunning }),
        ),
      ),
    ...checks.map(
      ({ result }) => result && element('p', { className: `check ${result.environment}` }, result.message),
    ),
  );
}
