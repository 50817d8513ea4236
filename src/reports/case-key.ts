import { parseTestId } from './test-id';

/** Deeper than any real id, and it keeps the indexes small whatever a log holds. */
const MAX_SEGMENTS = 24;

/** An id in a form that every spelling of it shares: folders, module, classes and name. */
export interface Key {
  readonly segments: readonly string[];
  /** How many of the segments name the file. */
  readonly fileLength: number;
  readonly parameter: string;
}

export function keyOf(id: string): Key {
  const { spelling, unit, names, parameter = '' } = parseTestId(id);
  const bracket = spelling === 'plain' ? id.indexOf('[') : -1;
  const file = (bracket > 0 ? id.slice(0, bracket) : unit).replace(/\.py$/, '');
  const fileSegments = file
    .split(/[./]|::/)
    .filter(Boolean)
    .slice(-MAX_SEGMENTS);
  return {
    segments: [...fileSegments, ...names.slice(0, MAX_SEGMENTS)],
    fileLength: fileSegments.length,
    parameter: bracket > 0 ? id.slice(bracket) : parameter,
  };
}

export function nameOf(segments: readonly string[]): string {
  return segments.join('\n');
}

/** Longest first. */
export function suffixesOf(segments: readonly string[]): string[] {
  return segments.slice(1).map((_, index) => nameOf(segments.slice(index + 1)));
}

/** How lists spell a parameter. FeatureBench cuts it at ` - `; SWE-bench at a space, and shortens a path. */
export function spellingsOf(parameter: string): Set<string> {
  const word = parameter.split(' ', 1)[0] ?? '';
  const lastOfPath = /^\[\/.*\]$/s.test(word) ? `[${word.slice(word.lastIndexOf('/'))}` : word;
  return new Set([parameter, parameter.split(' - ', 1)[0] ?? '', word, lastOfPath]);
}
