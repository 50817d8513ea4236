import { type Block, type Document, type Inline, type Line, printable, type Section } from './document';
import { STYLE } from './style';

/** Should escaping ever fail, nothing could load or run even so. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** One page, which loads nothing and has no script. */
export function toHtml({ title, byline, answer, sections }: Document): string {
  const links = sections.map(({ heading }, index) => `<a href="#s${index + 1}">${escape(heading)}</a>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)}: ${escape(answer.heading)}</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${escape(title)}</h1><p class="faint">${escape(byline)}</p></header>
<main>
<section class="answer ${answer.tone}">${sectionOf(answer)}</section>
<nav aria-label="Sections">${links.join('\n')}</nav>
${sections.map((section, index) => `<section id="s${index + 1}">${sectionOf(section)}</section>`).join('\n')}
</main>
</body>
</html>
`;
}

function sectionOf({ heading, blocks }: Section): string {
  return [`<h2>${escape(heading)}</h2>`, ...blocks.map(blockOf)].join('\n');
}

function blockOf(block: Block): string {
  switch (block.kind) {
    case 'paragraph':
      return `<p>${lineOf(block.line)}</p>`;
    case 'list':
      return `<ul>${block.items.map((item) => `<li>${lineOf(item)}</li>`).join('')}</ul>`;
    case 'table': {
      const head = block.head.map((cell) => `<th scope="col">${escape(cell)}</th>`).join('');
      const rows = block.rows.map(
        (row) => `<tr>${row.map((cell) => `<td>${lineOf(cell)}</td>`).join('')}</tr>`,
      );
      return `<div class="table"><table><thead><tr>${head}</tr></thead><tbody>\n${rows.join('\n')}\n</tbody></table></div>`;
    }
    case 'listing':
      return `<pre><code>${block.isDiff ? diffOf(block.text) : escape(block.text)}</code></pre>`;
    case 'quote':
      return `<blockquote>${escape(block.text.trim())}</blockquote>`;
    case 'entry': {
      const content = block.blocks.map(blockOf).join('\n');
      return `<details${block.isFolded ? '' : ' open'}><summary>${lineOf(block.title)}</summary>${content}</details>`;
    }
  }
}

function lineOf(line: Line): string {
  return line.map(inlineOf).join('');
}

function inlineOf(inline: Inline): string {
  if (typeof inline === 'string') return escape(inline);
  switch (inline.kind) {
    case 'code':
    case 'strong':
      return `<${inline.kind}>${escape(inline.text)}</${inline.kind}>`;
    case 'faint':
      return `<span class="faint">${escape(inline.text)}</span>`;
    case 'tag':
      return `<span class="tag ${inline.tone}">${escape(inline.text)}</span>`;
    case 'meter': {
      const { share, band } = inline;
      const at = (part: number): string => `${(part * 100).toFixed(1)}%`;
      const parts = band
        ? `<i class="band" style="left:${at(band[0])};width:${at(band[1] - band[0])}"></i><i class="point" style="left:${at(share)}"></i>`
        : `<i class="fill" style="width:${at(share)}"></i>`;
      return `<span class="meter" aria-hidden="true">${parts}</span>`;
    }
  }
}

function diffOf(text: string): string {
  const classOf = (line: string): string =>
    line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : line.startsWith('@@') ? 'faint' : '';
  const lines = printable(text).split('\n');
  return lines.map((line) => `<span class="line ${classOf(line)}">${escape(line)}\n</span>`).join('');
}

function escape(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
