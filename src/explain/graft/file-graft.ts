import { posix } from 'node:path';
import { isBinary } from '../../attempt/submission';
import type { FileEntry } from '../../model/file';
import { type Outline, outlineOf } from '../../review/outline';
import type { Definition } from '../../symbols/functions';
import type { Unit } from '../explanation';
import { Alignment } from './alignment';
import { blocksOf, textsOf } from './blocks';
import { effectOf, hunkName, hunkStatus, type Sides, statusOf } from './describe';
import { choose, type Difference } from './pieces';
import { rulesFor, wordsIn } from './rules';
import { isBlank, joined, type Line, originsOf, readText, writeLike } from './text';

/** A unit, with what is known of its content. */
export interface Part {
  readonly unit: Unit;
  /** The functions that gold has in it. */
  readonly functions: readonly Definition[];
  /** The names that it seems to bring or take away. */
  readonly declares: readonly string[];
  readonly mentions: ReadonlySet<string>;
}

export interface FileGraft {
  readonly parts: readonly Part[];
  /** The attempt's file, with gold's version of these units. */
  graft(units: ReadonlySet<Unit>): FileEntry | undefined;
}

/** Divides all that differs between the attempt's file and gold's into units. */
export async function fileGraft(path: string, files: Sides): Promise<FileGraft> {
  const { own, gold } = files;
  if (isSame(own, gold)) return { parts: [], graft: () => own };
  if (!isText(own) || !isText(gold)) return wholeFile(path, files);

  const baseContent = isText(files.base) ? files.base.content : Buffer.alloc(0);
  const baseOutline = await outlineOf(path, baseContent.toString());
  const read = async (content: Buffer) => {
    const { definitions } = await outlineOf(path, content.toString(), baseOutline);
    const text = readText(content);
    const blocks = blocksOf(text.lines, definitions ?? []);
    return { ...text, definitions, blocks, texts: textsOf(blocks) };
  };
  const [before, mine, theirs] = [await read(baseContent), await read(own.content), await read(gold.content)];
  const origins = originsOf(before, mine, theirs);
  const rules = rulesFor(path, theirs.definitions !== undefined, theirs, origins);
  const { pieces, differences, layout, hasMoves } = new Alignment(mine.blocks, theirs.blocks, rules);
  const graft = (takesGold: (difference: Difference) => boolean): FileEntry => {
    const [{ kind }, like] = takesGold(layout) ? [gold, theirs] : [own, mine];
    return { kind, content: writeLike(like, choose(pieces, takesGold)) };
  };

  const places = new Map<Difference, number>();
  choose(
    pieces,
    () => false,
    (each, linesBefore) => places.set(each, places.get(each) ?? linesBefore + 1),
  );
  const ofFile = statusOf(files, isSame);
  const parts = new Map<Difference, Part>();
  for (const difference of differences) {
    const { kind, name } = difference;
    const [ownLines, goldLines] = [codeOf(difference.own), codeOf(difference.gold)];
    const [base, own, gold] = [before, mine, theirs].map(({ texts }) => texts.get(name ?? ''));
    const ofUnit = name ? statusOf({ base, own, gold }, Object.is) : hunkStatus(difference, origins);
    const status = ofFile === 'different' ? ofUnit : ofFile;
    // A hunk is known by the lines of whoever wrote it.
    const isNamedByOwn = goldLines.length === 0 || (status === 'extra' && ownLines.length > 0);
    const unit: Unit = {
      path,
      name: name ?? hunkName(isNamedByOwn ? ownLines : goldLines),
      kind,
      status,
      effect: name ? effectOf(own, gold) : effectOf(ownLines[0], goldLines[0]),
      line: ownLines[0]?.number ?? places.get(difference),
    };
    const numbers = new Set(goldLines.map(({ number }) => number));
    const lines = [...ownLines, ...goldLines];
    parts.set(difference, {
      unit,
      functions: functionsOf(theirs).filter(
        ({ name, nameLine }) =>
          numbers.has(nameLine) && (mine.texts.get(name) ?? '') !== theirs.texts.get(name),
      ),
      declares: (name ? [name] : lines.map(({ text }) => text.replace(/=.*/, ''))).flatMap(lastWordOf),
      mentions: new Set(wordsIn(joined(lines))),
    });
  }

  if (
    !isSame(
      graft((each) => each !== layout),
      gold,
    )
  ) {
    const aspects = [
      own.kind !== gold.kind && 'file mode',
      mine.newline !== theirs.newline && 'line endings',
      mine.mark !== theirs.mark && 'byte order mark',
      hasMoves && 'order',
    ].filter((aspect) => aspect !== false);
    const name = aspects.join(' and ') || 'spacing';
    const unit: Unit = { path, name, kind: 'layout', status: ofFile, effect: 'replaces', line: 1 };
    parts.set(layout, { unit, functions: [], declares: [], mentions: new Set() });
  }
  return {
    parts: [...parts.values()],
    graft: (units) =>
      graft((difference) => {
        const part = parts.get(difference);
        return part !== undefined && units.has(part.unit);
      }),
  };
}

async function wholeFile(path: string, files: Sides): Promise<FileGraft> {
  const { own, gold } = files;
  const text = isText(gold) ? gold.content.toString() : '';
  const unit: Unit = {
    path,
    name: path,
    kind: 'file',
    status: statusOf(files, isSame),
    effect: effectOf(own, gold),
    line: own && 1,
  };
  const part = {
    unit,
    functions: functionsOf(await outlineOf(path, text)),
    declares: [posix.parse(path).name],
    mentions: new Set(wordsIn(text)),
  };
  return { parts: [part], graft: (units) => (units.has(unit) ? gold : own) };
}

function functionsOf({ definitions = [] }: Pick<Outline, 'definitions'>): Definition[] {
  return definitions.filter(({ kind }) => kind === 'function');
}

const codeOf = (lines: readonly Line[]): Line[] => lines.filter((line) => !isBlank(line));
const lastWordOf = (text: string): string[] => wordsIn(text).slice(-1);

function isText(entry: FileEntry | undefined): entry is FileEntry {
  return entry !== undefined && entry.kind !== 'link' && !isBinary(entry);
}

export function isSame(a: FileEntry | undefined, b: FileEntry | undefined): boolean {
  return a && b ? a.kind === b.kind && a.content.equals(b.content) : a === b;
}
