import type { PageMessage, PageState } from '../src/editor/page-messages';
import { element } from './elements';
import { showStatement } from './statement';
import { summary } from './summary';
import './task-page.css';

const host = acquireVsCodeApi<PageMessage, { scrollY: number }>();

let header = element('header', {});
const statement = element('main', {});
document.body.append(header, statement);

addEventListener('message', ({ data: state }: MessageEvent<PageState>) => {
  const focused = document.activeElement?.id;
  const next = summary(state, (message) => host.postMessage(message));
  header.replaceWith(next);
  header = next;
  if (focused && document.hasFocus()) document.getElementById(focused)?.focus();

  if (statement.hasChildNodes()) return;
  showStatement(statement, state.statement, state.isIssue);
  scrollTo(0, host.getState()?.scrollY ?? 0);
});
addEventListener('scrollend', () => host.setState({ scrollY }));
host.postMessage({ type: 'ready' });
