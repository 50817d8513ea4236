import MarkdownIt from 'markdown-it';
import { element } from './elements';

// A statement is untrusted: its HTML shows as text, it loads no images, and it links only to the web.
const markdown = new MarkdownIt({ html: false }).disable('image');
markdown.validateLink = (url) => /^(https?:|#)/i.test(url);

/** How a ticket of Django's tracker begins. It is plain text, whose tracebacks Markdown would mangle. */
const TICKET = /^Description\s*\n\t\s*/;

/** An issue, as in SWE-bench, has a title for its first line, and means its line breaks. */
export function showStatement(target: HTMLElement, statement: string, isIssue = false): void {
  markdown.set({ breaks: isIssue });
  if (!isIssue || !statement) {
    target.innerHTML = markdown.render(statement || '*This task has no statement.*');
    return;
  }
  const [title, ...lines] = statement.split('\n');
  const body = lines.join('\n');
  if (TICKET.test(body)) {
    const text = element('p', {}, body.replace(TICKET, ''));
    Object.assign(text.style, { whiteSpace: 'pre-wrap', tabSize: '4' });
    target.replaceChildren(text);
  } else target.innerHTML = markdown.render(body);
  target.prepend(element('h1', {}, title));
}
