import MarkdownIt from 'markdown-it';
import type { PageMessage, PageState } from '../src/editor/page-messages';
import { element } from './elements';
import { summary } from './summary';
import './task-page.css';

const host = acquireVsCodeApi<PageMessage, { scrollY: number }>();

// A statement is untrusted: its HTML shows as text, it loads no images, and it links only to the web.
const markdown = new MarkdownIt({ html: false }).disable('image');
markdown.validateLink = (url) => /^(https?:|#)/i.test(url);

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
  statement.innerHTML = markdown.render(state.statement || '*This task has no statement.*');
  scrollTo(0, host.getState()?.scrollY ?? 0);
});
addEventListener('scrollend', () => host.setState({ scrollY }));
host.postMessage({ type: 'ready' });
