import { type Definition, parseSource } from '../symbols/functions';
import type { Span } from './diff';
import { recoverDefinitions } from './recovery';

/** The owner of the lines that lie in no class or function. */
const TOP_LEVEL = '';

/** One of an owner's own lines, or the stand-in for a whole definition inside it. */
export interface Part extends Span {
  readonly text: string;
  readonly nested: boolean;
}

/** One version of a file, with each line given to the innermost definition that holds it. */
export interface Outline {
  readonly lines: readonly string[];
  /** Undefined where the language has no grammar. */
  readonly definitions: readonly Definition[] | undefined;
  readonly broken: boolean;
  /** By owner. Definitions that share a name are one owner. */
  readonly parts: ReadonlyMap<string, readonly Part[]>;
  /** By name, the first definition of each function and the lines of all of them. */
  readonly functions: ReadonlyMap<string, { readonly first: Definition; readonly lines: readonly string[] }>;
}

/** Minified code has thousands of functions on a line, and lines are the smallest thing compared. */
const MAX_MEAN_LINE_LENGTH = 1000;

/** The editor asks again after every edit, while base and gold stay the same. */
const RECENT_LIMIT = 8;
const recent: { path: string; text: string; outline: Promise<Outline> }[] = [];

/** Give `base` for a later version of the file, to fall back on where that has broken the syntax. */
export async function outlineOf(path: string, text = '', base?: Outline): Promise<Outline> {
  const outline = await remembered(path, text);
  if (!outline.broken || !outline.definitions || !base?.definitions || base.broken) return outline;
  const { lines, definitions } = outline;
  const recovered = recoverDefinitions(
    { lines: base.lines, definitions: base.definitions },
    { lines, definitions },
  );
  return { ...outline, ...divide(path, lines, recovered) };
}

function remembered(path: string, text: string): Promise<Outline> {
  const index = recent.findIndex((entry) => entry.path === path && entry.text === text);
  const entry = (index >= 0 && recent.splice(index, 1)[0]) || { path, text, outline: parse(path, text) };
  recent.unshift(entry);
  recent.splice(RECENT_LIMIT);
  return entry.outline;
}

async function parse(path: string, text: string): Promise<Outline> {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  const minified = text.length > MAX_MEAN_LINE_LENGTH * (lines.length + 1);
  const source = minified ? undefined : await parseSource(path, text);
  return { lines, broken: source?.broken ?? false, ...divide(path, lines, source?.definitions) };
}

function divide(
  path: string,
  lines: readonly string[],
  definitions: readonly Definition[] | undefined,
): Omit<Outline, 'lines' | 'broken'> {
  const functions = new Map<string, { first: Definition; lines: string[] }>();
  for (const definition of definitions?.filter(({ kind }) => kind === 'function') ?? []) {
    const { first, lines: earlier } = functions.get(definition.name) ?? { first: definition, lines: [] };
    functions.set(first.name, {
      first,
      lines: earlier.concat(lines.slice(definition.start - 1, definition.end)),
    });
  }
  const comment = /\.py[iw]?$/.test(path) ? /^\s*#/ : /^\s*(\/[/*]|\*(\s|\/|$))/;
  return { definitions, functions, parts: partsOf(lines, definitions ?? [], comment) };
}

function partsOf(
  lines: readonly string[],
  definitions: readonly Definition[],
  comment: RegExp,
): Map<string, Part[]> {
  const parts = new Map<string, Part[]>([[TOP_LEVEL, []]]);
  const add = (owner: string, part: Part): unknown =>
    parts.get(owner)?.push(part) ?? parts.set(owner, [part]);
  const owners = lines.map(() => TOP_LEVEL);
  for (const { name, start, end } of definitions) {
    let from = start - 1;
    const outer = owners[from] ?? TOP_LEVEL;
    // A comment above a definition comes and goes with it.
    while (owners[from - 1] === outer && comment.test(lines[from - 1] ?? '')) from--;
    add(outer, { text: `\n${name}`, from, to: end, nested: true });
    owners.fill(name, from, end);
  }
  lines.forEach((text, from) => add(owners[from] ?? TOP_LEVEL, { text, from, to: from + 1, nested: false }));
  for (const own of parts.values()) own.sort((a, b) => a.from - b.from);
  return parts;
}
