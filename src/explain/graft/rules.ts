import type { Rules } from './alignment';
import { depthOf } from './blocks';
import { joined, type Line, type Origin, type Text } from './text';

const PYTHON = /\.py[iw]?$/;
const IMPORT = /^\s*(import|from\s+\S+\s+import|(pub\s+)?(use|mod)|using|#\s*include)\b/;
/** One line of a bracketed list of imports. */
const LISTED = /^\s+(\w+,|(\w+ )?"[\w./-]+")$/;
const ASSIGNMENT = /^[\w\s<>[\],.*&]*?(\w+)\s*(:[^=]*)?=[^=]/;
const MAX_DECLARATION_LENGTH = 300;

/**
 * Two patches often put an import or a constant at the same place. Were gold's to replace the attempt's, the attempt's
 * own functions would lose a name that they need. So a line that brings a name unknown to gold stands apart.
 */
export function rulesFor(
  path: string,
  hasGrammar: boolean,
  gold: Text,
  origins: ReadonlyMap<Line, Origin>,
): Rules {
  const isPython = PYTHON.test(path);
  const known = new Set(wordsIn(joined(gold.lines)));
  const standsApart = (line: Line): boolean => {
    const { text } = line;
    const origin = origins.get(line);
    if (!hasGrammar || !origin || text.length > MAX_DECLARATION_LENGTH || depthOf([line]) !== 0) return false;
    const isImport = IMPORT.test(text) || LISTED.test(text);
    // Only Python lets a name be imported twice.
    if (origin !== 'inserted' && !(isPython && isImport)) return false;
    const names = isImport ? wordsIn(text) : (ASSIGNMENT.exec(text)?.slice(1, 2) ?? []);
    return names.some((name) => !known.has(name));
  };
  return { hasGrammar, indentMatters: isPython, standsApart };
}

export function wordsIn(text: string): string[] {
  return text.match(/[A-Za-z_]\w*/g) ?? [];
}
