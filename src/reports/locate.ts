import type { SourceLine } from '../model/score';
import { type Definition, definitionsIn } from '../symbols/functions';
import type { Home } from './homes';
import { type TitleFinder, titleFinder } from './titles';

/** The lines of a file's definitions. */
interface Outline {
  /** By full name, such as `Class.method`. */
  readonly byName: ReadonlyMap<string, number>;
  /** Functions, by own name and by the first line of the docstring. Undefined where several share one. */
  readonly byAlias: ReadonlyMap<string, number | undefined>;
  readonly byTitle?: TitleFinder;
}

const DOCSTRING = /^\s*[ru]?("""|'''|"|')\s*(.*)/;
/** Room for a signature that is spread over several lines, and for the start of a docstring. */
const HEAD_LINES = 20;

/** Finds the line of a test's name, parsing each file once. */
export class Locator {
  private readonly outlines = new Map<string, Outline>();

  constructor(private readonly texts: ReadonlyMap<string, string>) {}

  /** A test that its class does not define gets the mixin's method in the same file, else the class, else the file. */
  async locate(homes: readonly Home[]): Promise<SourceLine | undefined> {
    const present = homes.filter(({ path }) => this.texts.has(path));
    const named = (dropped: number): Promise<SourceLine | undefined> =>
      this.first(present, ({ byName }, names) => byName.get(names.slice(0, -dropped || undefined).join('.')));

    let found =
      (await this.first(present, ({ byTitle }, names) => byTitle?.(names))) ??
      (await named(0)) ??
      (await this.first(present, ({ byAlias }, names) => byAlias.get(names.at(-1) ?? '')));
    const depth = Math.max(0, ...present.map(({ names }) => names.length));
    for (let dropped = 1; !found && dropped < depth; dropped++) found = await named(dropped);
    const file = present.find(({ isGuess }) => !isGuess);
    return found ?? (file && { path: file.path, line: 1 });
  }

  private async first(
    homes: readonly Home[],
    lineIn: (outline: Outline, names: readonly string[]) => number | undefined,
  ): Promise<SourceLine | undefined> {
    for (const { path, names } of homes) {
      const outline = this.outlines.get(path) ?? (await outlineOf(path, this.texts.get(path) ?? ''));
      this.outlines.set(path, outline);
      const line = lineIn(outline, names);
      if (line !== undefined) return { path, line };
    }
    return undefined;
  }
}

async function outlineOf(path: string, text: string): Promise<Outline> {
  const definitions = (await definitionsIn(path, text)) ?? [];
  const lines = text.split('\n');
  const byAlias = new Map<string, number | undefined>();
  for (const definition of path.endsWith('.py') ? definitions : []) {
    if (definition.kind !== 'function') continue;
    const name = definition.name.slice(definition.name.lastIndexOf('.') + 1);
    byAlias.set(name, byAlias.has(name) ? undefined : definition.nameLine);
    // Tests that share a docstring share an id, and the last one's result counts.
    const docstring = docstringOf(definition, lines);
    if (docstring) byAlias.set(docstring, definition.nameLine);
  }
  const byTitle = await titleFinder(path, text, definitions);
  // Of two definitions with one name, Python runs the later.
  return { byName: new Map(definitions.map(({ name, nameLine }) => [name, nameLine])), byAlias, byTitle };
}

/** Its first line of text, which is what unittest prints. */
function docstringOf({ nameLine, end }: Definition, lines: readonly string[]): string | undefined {
  const head = lines.slice(nameLine - 1, Math.min(end, nameLine + HEAD_LINES));
  const body = head.slice(head.findIndex((line) => line.trimEnd().endsWith(':')) + 1).join('\n');
  const [, quotes, first] = DOCSTRING.exec(body) ?? [];
  return quotes && first?.split(quotes, 1)[0]?.trim();
}
