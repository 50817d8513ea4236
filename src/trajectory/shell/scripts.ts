// Code that a solver wrote and ran. It is not followed: we only tell whether it can have touched the repository.
import type { Edit } from '../../model/activity';
import { isDefinite, locate, type Place } from '../place';
import { type Meaning, OTHER } from './meaning';

const OPENS = /(?<![\w.])(?:io\.|codecs\.)?open\(\s*([^,)]+)(?:,\s*(?:mode=)?['"]([\w+]+))?/g;
const PATH_METHODS = /(\w+|Path\([^()]*\))\.(read|write)_(?:text|bytes)\(/g;
const OTHER_ACCESS =
  /\b(getsource(lines)?|fileinput|linecache|shutil\.(copy\w*|move)|os\.(system|rename|replace)|(read|write|append)File(Sync)?|File\.(read|write|open))\b/;
const STARTS_FILE_TOOL = /\bsubprocess\b[^]*['"](cat|sed|grep|git|patch|head|tail)\b/;
const FETCHES =
  /\b(urlopen|urlretrieve|requests\.get|fetch)\(\s*f?['"]https?:\/\/[^/'"]*(github|gitlab|pypi|pythonhosted)/;

/** `targets` holds the script's file, if it has one. */
export function scriptMeaning(code: string, place: Place, targets: readonly string[]): Meaning {
  const accesses = [
    ...[...code.matchAll(OPENS)].map(([, name = '', mode = 'r']) => ({ name, writes: /[wax+]/.test(mode) })),
    ...[...code.matchAll(PATH_METHODS)].map(([, name = '', verb]) => ({ name, writes: verb === 'write' })),
  ].map(({ name, writes }) => ({ path: pathOf(name.trim(), code, place), writes }));
  const usesTemporaries = /\btempfile\b/.test(code);
  const relevant = accesses.filter(({ path }) => (path ? !/^\/(tmp|dev)\//.test(path) : !usesTemporaries));
  const written = new Set(relevant.flatMap(({ path, writes }) => (path && writes ? [path] : [])));
  // A file that it reads and writes back is one that it patches. Any other may be test data.
  const patched = [...written].filter((path) => relevant.some((each) => each.path === path && !each.writes));
  const isOpaque =
    relevant.some(({ path }) => !path || !written.has(path)) ||
    OTHER_ACCESS.test(code) ||
    STARTS_FILE_TOOL.test(code);
  const edits = patched.map((path): Edit => ({ path, kind: 'change' }));
  const isReader = isOpaque && !/\bassert\b|\bdef test/.test(code) && targets.length === 0;
  const isCheck =
    edits.length === 0 && !isReader && (targets.length > 0 || /\b(import|require)\b/.test(code));
  return {
    prints: [OTHER],
    edits,
    isOpaque: isOpaque || written.size > 0,
    ...(isCheck && { check: { kind: 'script', targets } }),
    ...(FETCHES.test(code) && { lookup: 'network' }),
  };
}

/** Of a literal, or of a variable that is given one literal. */
function pathOf(expression: string, code: string, place: Place): string | undefined {
  const values = /^\w+$/.test(expression)
    ? [...code.matchAll(new RegExp(`^[ \\t]*${expression} *= *(.+)$`, 'gm'))].map(([, value = '']) =>
        value.trim(),
      )
    : [expression];
  const name =
    values.length === 1 ? /^(?:(?:pathlib\.)?Path\()?r?(['"])([^'"]+)\1\)?$/.exec(values[0] ?? '')?.[2] : '';
  return name && isDefinite(name) ? locate(place, name) : undefined;
}
