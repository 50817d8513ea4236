import type { PreviewMessage, PreviewState } from '../src/editor/browse/preview-messages';
import { element } from './elements';
import { showStatement } from './statement';
import './task-page.css';

const host = acquireVsCodeApi<PreviewMessage, never>();

const header = element('header', {});
const statement = element('main', {});
const open = element(
  'button',
  { className: 'primary', onclick: () => host.postMessage('open') },
  'Open Task',
);
document.body.append(header, statement);

let shown: PreviewState | undefined;

addEventListener('message', ({ data: state }: MessageEvent<PreviewState>) => {
  const hadFocus = document.hasFocus() && document.activeElement === open;
  header.replaceChildren(...heading(state).filter((part) => part !== undefined));
  if (hadFocus) open.focus({ preventScroll: true });
  if (state.title !== shown?.title || state.statement !== shown.statement) {
    showStatement(statement, state.statement, state.isIssue);
    scrollTo(0, 0);
  }
  shown = state;
});
host.postMessage('ready');

function heading({ title, facts, image, best, obstacle }: PreviewState): (HTMLElement | undefined)[] {
  return [
    element('h1', {}, title),
    element('p', { className: 'muted' }, facts.join(' · ')),
    element('p', { className: 'muted' }, image),
    obstacle === undefined ? undefined : element('p', { className: 'warning' }, obstacle),
    element('div', { className: 'actions' }, open),
    best &&
      element(
        'section',
        { className: `card verdict ${best.resolved ? 'resolved' : 'unresolved'}` },
        element('h2', {}, element('strong', {}, 'Best score'), ' ', best.label),
      ),
  ];
}
