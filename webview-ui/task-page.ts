import type { PageMessage, PageState } from '../src/editor/page-messages';
import { element } from './elements';
import { showStatement } from './statement';
import { summary } from './summary';
import './task-page.css';

interface Kept {
  readonly scrollY?: number;
  /** Whether each fold is open, by its id. */
  readonly folds?: Readonly<Record<string, boolean>>;
}

const host = acquireVsCodeApi<PageMessage, Kept>();
const keep = (change: Kept): void => host.setState({ ...host.getState(), ...change });

let header = element('header', {});
const statement = element('main', {});
document.body.append(header, statement);

addEventListener('message', ({ data: state }: MessageEvent<PageState>) => {
  const focused = document.activeElement?.id;
  const next = summary(state, (message) => host.postMessage(message));
  for (const fold of next.querySelectorAll<HTMLDetailsElement>('.fold')) {
    fold.open = host.getState()?.folds?.[fold.id] ?? fold.open;
    fold.ontoggle = () => keep({ folds: { ...host.getState()?.folds, [fold.id]: fold.open } });
  }
  header.replaceWith(next);
  header = next;
  if (focused && document.hasFocus()) document.getElementById(focused)?.focus();

  if (statement.hasChildNodes()) return;
  showStatement(statement, state.statement, state.isIssue);
  scrollTo(0, host.getState()?.scrollY ?? 0);
});
addEventListener('scrollend', () => keep({ scrollY }));
host.postMessage({ type: 'ready' });
