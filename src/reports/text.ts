// eslint-disable-next-line no-control-regex -- Terminal colour codes begin with the escape character.
const COLOUR = /\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)/g;

/** No runner's own markup is longer, and patterns that backtrack are kept away from longer lines. */
const MARKUP_CHARS = 2000;

const OUTPUT_CHARS = 3000;

/** More come only from a test that prints in a loop. Results lie at the two ends. */
const MAX_LINES = 1_000_000;

export function plainLines(text: string): string[] {
  const lines = text.replace(COLOUR, '').replace(/\r\n?/g, '\n').split('\n');
  return lines.length > MAX_LINES ? lines.slice(0, MAX_LINES / 2).concat(lines.slice(-MAX_LINES / 2)) : lines;
}

export function matchLine(pattern: RegExp, line: string | undefined): RegExpExecArray | null {
  return line === undefined || line.length > MARKUP_CHARS ? null : pattern.exec(line);
}

export function paragraphs(...parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** The end of what a test printed, which is the part nearest to its failure. */
export function printedOutput(lines: readonly string[]): string | undefined {
  const text = lines.join('\n').trim();
  if (text === '') return undefined;
  return `Output:\n${text.length > OUTPUT_CHARS ? `…${text.slice(-OUTPUT_CHARS)}` : text}`;
}
