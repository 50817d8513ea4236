import type { Edit, Read, Sighting } from '../../model/activity';
import { append } from '../../model/multimap';
import type { LineRange, Place, ReadRange } from '../../model/review';
import type { Definition } from '../../symbols/functions';
import { outlineOf } from '../outline';
import { isSourceFile } from '../source';
import { Draft, type Line } from './draft';
import { linesOf } from './matching';
import { replayEdit, replayHit, replayRead } from './replay';

/** One thing that a step did to one file. Steps count from 1. */
export type FileEvent = { readonly step: number } & (
  | { readonly kind: 'read'; readonly read: Read }
  | { readonly kind: 'hit'; readonly hit: Sighting }
  | { readonly kind: 'edit'; readonly edit: Edit }
);

/** The first steps that read something, and that only saw it. */
export type Notice = Pick<Line, 'readAt' | 'seenAt'>;

interface Touch {
  readonly kind: Place['kind'];
  readonly ends?: readonly [Line, Line];
}

/** The draft's lines, found again in some text of the file. */
interface Projection {
  readonly text: string;
  readonly lines: readonly Line[];
  readonly numbers: ReadonlyMap<Line, number>;
  readonly heirs: ReadonlyMap<Line, Line | undefined>;
}

/** What the steps did to one file, line by line. */
export class FileTrail {
  /** How many events it has been given. */
  length = 0;
  /** The first step that changed it in a way that the log does not place. */
  unplacedEditAt?: number;
  readonly isSource: boolean;
  private readonly draft: Draft;
  private readonly touches = new Map<number, Touch[]>();
  private definitions?: Promise<readonly Definition[]>;
  private noticed?: Map<string, Notice>;
  private projection?: Projection;

  constructor(
    readonly path: string,
    readonly base: string | undefined,
  ) {
    this.draft = new Draft(linesOf(base));
    this.isSource = isSourceFile(path, base);
  }

  add(event: FileEvent): void {
    const { step, kind } = event;
    const touch = (lines: readonly Line[]): void => {
      const [first, last] = [lines[0], lines.at(-1)];
      append(this.touches, step, { kind, ends: first && last && [first, last] });
      for (const line of lines) line[kind === 'hit' ? 'seenAt' : 'readAt'] ??= step;
    };
    if (event.kind === 'read') touch(replayRead(this.draft, event.read));
    else if (event.kind === 'hit') touch([replayHit(this.draft, event.hit) ?? []].flat());
    else {
      const changes = replayEdit(this.draft, event.edit, this.base);
      for (const { lines, removed, added } of changes) {
        for (const line of removed) line.readAt ??= step;
        touch([added, removed].find(({ length }) => length > 0) ?? lines.slice(0, 1));
      }
      if (changes.length === 0) touch([]);
      if (changes.length < (event.edit.replacements?.length || 1)) this.unplacedEditAt ??= step;
    }
    this.length++;
    this.noticed = this.projection = undefined;
  }

  inBase({ start, end }: LineRange): Notice {
    return earliest(this.draft.base.slice(start - 1, end));
  }

  inText(text: string, { start, end }: LineRange): Notice {
    return earliest(this.project(text).lines.slice(start - 1, end));
  }

  /** Every function of the base, by name. */
  async functions(): Promise<ReadonlyMap<string, Notice>> {
    this.definitions ??= outlineOf(this.path, this.base).then(({ definitions = [] }) =>
      definitions.filter(({ kind }) => kind === 'function'),
    );
    const definitions = await this.definitions;
    this.noticed ??= definitions.reduce(
      (all, each) => all.set(each.name, earliest([this.inBase(each), all.get(each.name) ?? {}])),
      new Map<string, Notice>(),
    );
    return this.noticed;
  }

  readRanges(text: string): ReadRange[] {
    const ranges: { start: number; end: number; step: number }[] = [];
    this.project(text).lines.forEach(({ readAt: step }, index) => {
      const last = ranges.at(-1);
      if (last && last.step === step && last.end === index) last.end++;
      else if (step !== undefined) ranges.push({ start: index + 1, end: index + 1, step });
    });
    return ranges;
  }

  /** `text` is undefined if the file is gone. */
  placesOf(step: number, text: string | undefined): Place[] {
    return (this.touches.get(step) ?? []).map(({ kind, ends }) => {
      if (!ends || text === undefined) return { kind, path: this.path };
      const { numbers, heirs } = this.project(text);
      const [start = 1, end = 1] = ends.map((line: Line | undefined) => {
        while (line && !numbers.has(line)) line = heirs.has(line) ? heirs.get(line) : line.heir;
        return line && numbers.get(line);
      });
      return { kind, path: this.path, range: { start, end: Math.max(start, end) } };
    });
  }

  private project(text: string): Projection {
    if (this.projection?.text !== text) {
      const { lines, heirs } = this.draft.align({ from: 0, to: this.draft.lines.length }, linesOf(text));
      this.projection = { text, lines, heirs, numbers: new Map(lines.map((line, at) => [line, at + 1])) };
    }
    return this.projection;
  }
}

export function earliest(notices: readonly Notice[]): Notice {
  const first = (field: keyof Notice): number | undefined => {
    const step = notices.reduce((least, notice) => Math.min(least, notice[field] ?? Infinity), Infinity);
    return step === Infinity ? undefined : step;
  };
  return { readAt: first('readAt'), seenAt: first('seenAt') };
}
