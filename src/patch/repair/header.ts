import { isDatedToEpoch, spelledName, spelledPair, unquote, withoutPrefix } from '../names';
import { type Cursor, GIT_FIELD } from '../sections';
import type { Fault } from './faults';

/** What a patch says of a file before its hunks. Names are as spelled, with any prefix. */
export interface Header {
  readonly style: 'git' | 'plain' | 'envelope';
  readonly action: 'edit' | 'create' | 'delete' | 'rename' | 'copy';
  readonly from: string;
  readonly to: string;
  readonly mode?: string;
  /** False when the header is a whole change by itself, such as a rename. */
  readonly needsHunks: boolean;
  readonly faults: readonly Fault[];
}

const ENVELOPE = /^\*\*\* (Add|Update|Delete) File: (.+)/;
const EMPTY_BLOB = /\be69de29/;

export function readHeader(cursor: Cursor): Header | undefined {
  if (cursor.peek().startsWith('diff --git ')) return readGitHeader(cursor);
  if (cursor.peek().startsWith('--- ') && cursor.peek(1).startsWith('+++ ')) return readPlainHeader(cursor);
  return readEnvelopeHeader(cursor);
}

function readGitHeader(cursor: Cursor): Header {
  const title = cursor.peek().slice('diff --git '.length);
  const fields = new Map<string, string>();
  cursor.take();
  for (let field; (field = GIT_FIELD.exec(cursor.peek())) && !fields.has('+++'); cursor.take()) {
    fields.set(field[1] ?? '', field[2] ?? '');
  }
  const [before, after] = ['---', '+++'].map((key) => spelledName(fields.get(key) ?? ''));
  const isNew = fields.has('new file mode') || before === undefined;
  const isGone = fields.has('deleted file mode') || after === undefined;
  const move = (['rename', 'copy'] as const).find((verb) => fields.has(`${verb} from`));
  const moved = ['from', 'to'].map((side) => fields.get(`${move} ${side}`) ?? '');
  const titled = spelledPair(title) ?? [];
  const mode = (fields.get('new file mode') ?? fields.get('new mode'))?.trim();
  const index = fields.get('index');

  const isWholeMove =
    (fields.get('similarity index') ?? '100%') === '100%' &&
    moved[1] !== '' &&
    title.endsWith(moved[1]?.replace(/^"/, '') ?? '');
  const isWholeAlone = (): boolean => {
    if (index !== undefined) return (isNew || isGone) && EMPTY_BLOB.test(index);
    if (move) return isWholeMove;
    // At the end of the patch, or with half a mode, the header may have been cut off.
    return isNew || isGone ? !cursor.done : mode?.length === 6;
  };
  const lacksMode = (isNew && !mode) || (isGone && !fields.has('deleted file mode'));
  const lacksNames = cursor.peek().startsWith('@@') && !(fields.has('---') && fields.has('+++'));
  return {
    style: 'git',
    action: move ?? (isNew ? 'create' : isGone ? 'delete' : 'edit'),
    from: move ? `a/${unquote(moved[0] ?? '')}` : before || titled[0] || after || '',
    to: move ? `b/${unquote(moved[1] ?? '')}` : after || titled[1] || before || '',
    mode,
    needsHunks: fields.has('---') || !isWholeAlone(),
    faults: lacksMode || lacksNames ? ['incomplete-header'] : [],
  };
}

function readPlainHeader(cursor: Cursor): Header {
  const sides = [cursor.peek().slice(4), cursor.peek(1).slice(4)];
  cursor.index += 2;
  const [before, after] = sides.map(spelledName);
  const [isNew, isGone] = sides.map((side) => spelledName(side) === undefined || isDatedToEpoch(side));
  const [from, to] = [before ?? after ?? '', after ?? before ?? ''];
  // A plain diff cannot rename. Git patches the second name, unless that only adds a suffix to the first.
  const [source, target] = [withoutPrefix(from), withoutPrefix(to)];
  const name = target.startsWith(source) ? from : to;
  return {
    style: 'plain',
    action: isNew ? 'create' : isGone ? 'delete' : 'edit',
    ...(source === target ? { from, to } : { from: name, to: name }),
    needsHunks: true,
    faults: [],
  };
}

function readEnvelopeHeader(cursor: Cursor): Header | undefined {
  const [, verb, name] = ENVELOPE.exec(cursor.peek()) ?? [];
  if (name === undefined) return undefined;
  cursor.take();
  const target = /^\*\*\* Move to: (.+)/.exec(cursor.peek())?.[1];
  if (target) cursor.take();
  return {
    style: 'envelope',
    action: verb === 'Add' ? 'create' : verb === 'Delete' ? 'delete' : target ? 'rename' : 'edit',
    from: `a/${name}`,
    to: `b/${target ?? name}`,
    needsHunks: verb === 'Update' && !target,
    faults: [],
  };
}
