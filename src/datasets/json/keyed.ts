import { parseJson } from '../../model/json';
import { CLOSE_OBJECT, isSeparator } from './brackets';
import type { Cursor } from './cursor';
import { MAX_ROW_BYTES, measureRow } from './row';

const SAMPLED_MEMBERS = 16;
const MAX_KEY_BYTES = 1024;
const MEMBER = /^("(?:[^"\\\n]|\\.)*")\s*:\s*(\{)?/;
/** What ids have, and the names of fields do not. */
const ID_LIKE = /__|[-./]|\d$/;

interface Member {
  readonly key: string;
  readonly holdsObject: boolean;
}

/**
 * Whether the object at the cursor is rows keyed by id, and not itself a row. Its first members decide: all hold
 * objects, or half of them hold objects under what look like ids.
 */
export async function isKeyed(cursor: Cursor): Promise<boolean> {
  const members: (Member | undefined)[] = [];
  for (let at = 1; members.length < SAMPLED_MEMBERS && at < MAX_ROW_BYTES;) {
    const byte = cursor.ahead[at];
    if (byte === CLOSE_OBJECT) break;
    if (byte === undefined) {
      if (!(await cursor.readMore())) break;
    } else if (isSeparator(byte)) at++;
    else {
      const { end, isWhole } = await measureRow(cursor, 'keyed', at);
      members.push(memberAt(cursor.ahead.subarray(at, end)));
      if (!isWhole || end === at) break;
      at = end;
    }
  }
  const rows = members.filter((member) => member?.holdsObject) as Member[];
  const underIds = rows.filter(({ key }) => ID_LIKE.test(key));
  return rows.length > 0 && (rows.length === members.length || underIds.length * 2 >= members.length);
}

/** The key of the member at the cursor, even if its value is broken. */
export async function keyAt(cursor: Cursor): Promise<string | undefined> {
  while (cursor.ahead.length < MAX_KEY_BYTES && (await cursor.readMore()));
  return memberAt(cursor.ahead)?.key;
}

function memberAt(bytes: Buffer): Member | undefined {
  const [, literal, opener] = MEMBER.exec(bytes.toString('utf8', 0, MAX_KEY_BYTES)) ?? [];
  const key = parseJson(literal);
  return typeof key === 'string' ? { key, holdsObject: opener !== undefined } : undefined;
}
