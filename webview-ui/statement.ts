import MarkdownIt from 'markdown-it';

// A statement is untrusted: its HTML shows as text, it loads no images, and it links only to the web.
const markdown = new MarkdownIt({ html: false }).disable('image');
markdown.validateLink = (url) => /^(https?:|#)/i.test(url);

export function showStatement(target: HTMLElement, statement: string): void {
  target.innerHTML = markdown.render(statement || '*This task has no statement.*');
}
