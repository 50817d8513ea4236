import type { Warning } from '../model/job';
import { clip, listed } from '../model/text';

const ITEM_CHARS = 600;

/** A statement followed by the first few items that it is true of. No warning when there are none. */
export function warningAbout(
  items: readonly string[],
  code: string,
  statement: string,
  separator?: string,
): Warning[] {
  const distinct = [...new Set(items)].map((item) => clip(item, ITEM_CHARS));
  return distinct.length > 0 ? [{ code, message: `${statement}: ${listed(distinct, { separator })}.` }] : [];
}
