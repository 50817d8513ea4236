import type { ScoreWarning, SourceLine } from '../../model/score';
import { clip, listed } from '../../model/text';
import type { PrintedFrame } from '../report';
import { ownFrames, SourceFiles } from '../source-files';

export type CauseCode =
  | 'import-error'
  | 'build-error'
  | 'crash'
  | 'out-of-memory'
  | 'timeout'
  | 'no-test-output'
  | 'test-configuration-changed';

export interface Cause {
  readonly code: CauseCode;
  /** What happened, with no full stop. */
  readonly event: string;
  /** The error as it was printed, of any length. */
  readonly error?: string;
  readonly location?: SourceLine;
}

const ERROR_CHARS = 240;
const NAME_CHARS = 160;
const SYMBOL = /^symbol: +/;
/** The path with which Python ends an ImportError would read as the place of the error. */
const MODULE_PATH = /^(ImportError: cannot import name \S+ from [^(]+) \(\/[^()]+\)$/;
/** Environments and installed packages can lie inside the repository's folder. */
const FOREIGN = /^\/|(?:^|\/)(?:(?:site|dist)-packages|node_modules|lib\/python[\d.]+)\//;

export function toWarning({ code, event, error, location }: Cause): ScoreWarning {
  const said = error ? `${event}: ${headline(error)}` : event;
  if (location) return { code, message: `${said} (${location.path}:${location.line}).`, location };
  return { code, message: /[.…?!]$/.test(said) ? said : `${said}.` };
}

/** The first line, and those that it announces with a colon. */
export function headline(error: string): string {
  const lines = error.slice(0, 10 * ERROR_CHARS).split('\n');
  const said = lines.map((line) => line.trim()).filter(Boolean);
  const last = said.findIndex((line) => !line.endsWith(':'));
  // Only a later line of javac's says which symbol it cannot find.
  const symbol = /cannot find symbol$/.test(said[0] ?? '')
    ? said.find((line) => SYMBOL.test(line))
    : undefined;
  const first = said.slice(0, last < 0 ? undefined : last + 1).join(' ');
  const text = symbol ? first + symbol.replace(SYMBOL, ': ') : first.replace(MODULE_PATH, '$1');
  return clip(text.replace(/^error: /, '').replace(/(?<!\.)[.:]$/, ''), ERROR_CHARS);
}

/** The innermost line in the repository. */
export function ownLine(frames: readonly PrintedFrame[], root: string): SourceLine | undefined {
  const frame = new SourceFiles(root, []).resolve(ownFrames(frames)).find(({ path }) => !FOREIGN.test(path));
  return frame && { path: frame.path, line: frame.line };
}

/** Names come from logs and patches, and so may be of any length. */
export function shortNames(names: readonly string[], most?: number): string {
  const clipped = names.map((name) => clip(name, NAME_CHARS));
  return listed(clipped, { most });
}
