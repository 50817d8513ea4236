// Splits a patch where `git apply` does. The `diff` package cannot stand in: it rejects a hunk whose header
// miscounts, and drops binary data. Strings here hold one byte per character, so any encoding survives.
import { commonName, isDatedToEpoch, sideName, unquote } from './names';

export interface Hunk {
  /** Such as `12,7`. */
  readonly oldSpan: string;
  readonly newSpan: string;
  readonly heading: string;
  readonly lines: readonly string[];
  /** Changed lines that follow the hunk but lie beyond its declared length, which Git ignores. */
  readonly ignoredLines: number;
}

/** One side of a change. `name` is undefined where the file does not exist. */
export interface Side {
  name?: string;
  mode?: string;
  blob?: string;
}

/** All that a patch says of one file. */
export interface Section {
  readonly old: Side;
  readonly new: Side;
  readonly hunks: Hunk[];
  copy: boolean;
  /** The lines of the forward and the backward block; empty when the patch only says that the files differ. */
  binary?: string[][];
}

const HUNK_HEADER = /^@@ -(\d+(?:,(\d+))?) \+(\d+(?:,(\d+))?) @@(.*)/s;
export const GIT_FIELD =
  /^(---|\+\+\+|(?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:(?:dis)?similarity )?index) (.*)/s;

export class Cursor {
  index = 0;

  constructor(readonly lines: readonly string[]) {}

  get done(): boolean {
    return this.index >= this.lines.length;
  }

  /** A line to come, without the CR of a patch that was saved on Windows. */
  peek(ahead = 0): string {
    return (this.lines[this.index + ahead] ?? '').replace(/\r$/, '');
  }

  take(): string {
    return this.lines[this.index++] ?? '';
  }

  atPlainHeader(): boolean {
    return (
      this.peek().startsWith('--- ') && this.peek(1).startsWith('+++ ') && this.peek(2).startsWith('@@ -')
    );
  }
}

export function sectionsOf(patch: Buffer): Section[] {
  const cursor = new Cursor(patch.toString('latin1').replace(/\n$/, '').split('\n'));
  const sections: Section[] = [];
  while (!cursor.done) {
    const isGit = cursor.peek().startsWith('diff --git ') && GIT_FIELD.test(cursor.peek(1));
    if (!isGit && !cursor.atPlainHeader()) {
      cursor.take();
      continue;
    }
    const section = isGit ? readGitHeader(cursor) : readPlainHeader(cursor);
    section.binary = readBinary(cursor);
    for (let hunk; (hunk = readHunk(cursor));) section.hunks.push(hunk);
    if (section.old.name ?? section.new.name) sections.push(section);
  }
  return sections;
}

function readGitHeader(cursor: Cursor): Section {
  const name = commonName(cursor.peek().slice('diff --git '.length));
  const section: Section = { old: { name }, new: { name }, hunks: [], copy: false };
  cursor.take();
  for (let field; (field = GIT_FIELD.exec(cursor.peek())); cursor.take()) {
    const [, key = '', value = ''] = field;
    const side = /^(---|old|deleted)|from$/.test(key) ? section.old : section.new;
    if (key === '---' || key === '+++') side.name = sideName(value);
    else if (key.endsWith('mode')) side.mode = value.trim();
    else if (/^(rename|copy)/.test(key)) side.name = unquote(value);
    else if (key === 'index') readIndex(value, section);
    if (key === 'new file mode') section.old.name = undefined;
    if (key === 'deleted file mode') section.new.name = undefined;
    if (key === 'copy from') section.copy = true;
  }
  return section;
}

function readIndex(value: string, section: Section): void {
  const [, oldBlob, newBlob, mode] = /^(\w+)\.\.(\w+)(?: (\d+))?/.exec(value) ?? [];
  Object.assign(section.old, { blob: oldBlob, mode: section.old.mode ?? mode });
  Object.assign(section.new, { blob: newBlob, mode: section.new.mode ?? mode });
}

function readPlainHeader(cursor: Cursor): Section {
  const [before, after] = [cursor.peek().slice(4), cursor.peek(1).slice(4)].map((text) =>
    isDatedToEpoch(text) ? undefined : sideName(text),
  );
  cursor.take();
  cursor.take();
  // A plain diff cannot rename. Git patches the second name, unless that only adds a suffix to the first.
  const name = before && after?.startsWith(before) ? before : (after ?? before);
  return { old: { name: before && name }, new: { name: after && name }, hunks: [], copy: false };
}

export function readBinary(cursor: Cursor): string[][] | undefined {
  if (!/^(GIT binary patch|(Binary files|Files) .* differ)$/.test(cursor.peek())) return undefined;
  cursor.take();
  const blocks: string[][] = [];
  while (/^(literal|delta) \d+$/.test(cursor.peek())) {
    const block: string[] = [];
    while (cursor.peek() !== '') block.push(cursor.take());
    cursor.take();
    blocks.push(block);
  }
  return blocks;
}

function readHunk(cursor: Cursor): Hunk | undefined {
  const header = HUNK_HEADER.exec(cursor.peek());
  if (!header) return undefined;
  const [, oldSpan = '', oldLength = '1', newSpan = '', newLength = '1', heading = ''] = header;
  cursor.take();
  const lines: string[] = [];
  let [oldLeft, newLeft] = [Number(oldLength), Number(newLength)];
  while (!cursor.done && (oldLeft > 0 || newLeft > 0 || cursor.peek().startsWith('\\'))) {
    // An empty line is context whose leading space was trimmed.
    const sign = cursor.peek()[0] ?? ' ';
    if (!' +-\\'.includes(sign)) break;
    if (sign === ' ' || sign === '-') oldLeft--;
    if (sign === ' ' || sign === '+') newLeft--;
    lines.push(cursor.take());
  }
  return { oldSpan, newSpan, heading, lines, ignoredLines: skipOverflow(cursor) };
}

function skipOverflow(cursor: Cursor): number {
  let changed = 0;
  // `-- ` opens the signature of a mailed patch.
  while (/^[-+ \\]/.test(cursor.peek()) && cursor.peek() !== '-- ' && !cursor.atPlainHeader()) {
    if (/^[-+]/.test(cursor.take())) changed++;
  }
  return changed;
}
