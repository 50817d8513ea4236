import { type Block, type Document, type Inline, type Line, printable, type Section } from './document';

/** GitHub's flavour, with no HTML and no link. */
export function toMarkdown({ title, byline, answer, sections }: Document): string {
  const section = ({ heading, blocks }: Section): string[] => [
    `## ${escape(heading)}`,
    ...blocks.map(blockOf),
  ];
  return `${[`# ${escape(title)}`, lineOf([byline]), ...[answer, ...sections].flatMap(section)].join('\n\n')}\n`;
}

function blockOf(block: Block): string {
  switch (block.kind) {
    case 'paragraph':
      return lineOf(block.line);
    case 'list':
      return block.items.map((item) => `- ${lineOf(item)}`).join('\n');
    case 'table': {
      const { head, rows } = block;
      return [head.map(escape), head.map(() => '---'), ...rows.map((row) => row.map(lineOf))]
        .map((cells) => `| ${cells.join(' | ')} |`)
        .join('\n');
    }
    case 'listing': {
      const text = printable(block.text);
      const fence = backticksFor(text, 3);
      return `${fence}${block.isDiff ? 'diff' : 'text'}\n${text}\n${fence}`;
    }
    case 'quote': {
      const indented = (line: string): string =>
        line.replace(/^[ \t]+/, (space) => '\u00a0'.repeat(space.length));
      const lines = printable(block.text).trim().split('\n');
      return lines.map((line) => `> ${asBlock(escape(indented(line)))}`).join('  \n');
    }
    case 'entry':
      return [`### ${lineOf(block.title)}`, ...block.blocks.map(blockOf)].join('\n\n');
  }
}

function lineOf(line: Line): string {
  return asBlock(line.map(inlineOf).join('').trim());
}

function inlineOf(inline: Inline): string {
  if (typeof inline === 'string') return escape(inline);
  if (inline.kind === 'meter') return '';
  const text = flat(inline.text).trim();
  if (text === '' || inline.kind === 'faint') return escape(inline.text);
  if (inline.kind !== 'code') return `**${escape(text)}**`;
  // Renderers disagree on a bar in a code span, and some end a table's cell there.
  if (text.includes('|')) return escape(text);
  const ticks = backticksFor(text, 1);
  return text.includes('`') ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`;
}

function flat(text: string): string {
  return printable(text).replace(/[\n\t\u2028\u2029]/g, ' ');
}

/** GitHub also makes links of bare addresses and of `@name`, even if escaped, and pictures of `:name:`. */
function escape(text: string): string {
  return flat(text)
    .replace(/[\\`*_[\]<>&|~$#@]|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi, '\\$&')
    .replaceAll('@', '@\u2060');
}

/** At the start of a line, these would begin a list or underline a heading. */
function asBlock(text: string): string {
  return text.replace(/^[-+=]/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

function backticksFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
