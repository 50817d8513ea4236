import { EMPTY_REPORT, type PrintedFrame, type Report } from '../report';
import { matchLine, paragraphs } from '../text';

interface CompileError {
  readonly text: string;
  readonly place: PrintedFrame;
}

const MAVEN_TAG = /^\[ERROR\] /;
const MAVEN = /^\[ERROR\] (\S+\.java):\[(\d+),\d+\] (?:error: )?(.+)$/;
const JAVAC = /^(\S+\.java):(\d+): error: (.+)$/;
const RUSTC = /^error(?:\[E\d+\])?: /;
const RUSTC_PLACE = /^\s*--> (.+):(\d+):\d+$/;
const GCC = /^\s*([^\s:]+\.(?:c|cc|cpp|cxx|h|hpp)):(\d+):(?:\d+:)? (?:fatal )?error: (.+)$/;
/** Neither says "error", but Cython begins other lines with "warning", and Go has no warnings. */
const CYTHON_OR_GO = /^\s*([^\s:]+\.(?:pyx|pxd|pxi|go)):(\d+):\d+: (.+)$/;
const SHOWN_ERRORS = 10;
const DETAIL_LINES = 20;

/** The errors of javac, alone or under Maven, and of rustc, GCC, Clang, Cython and Go. */
export function readCompileErrors(lines: readonly string[]): Report {
  // Maven prints each error twice, and a script may build once for every test.
  const errors = new Map<string, CompileError>();
  lines.forEach((_, index) => {
    const error = javaError(lines, index) ?? rustError(lines, index) ?? oneLineError(lines[index]);
    const key = error && `${error.place.path}:${error.place.line}`;
    if (key && !errors.has(key)) errors.set(key, error);
  });
  if (errors.size === 0) return EMPTY_REPORT;

  const shown = [...errors.values()].slice(0, SHOWN_ERRORS);
  const more = errors.size > shown.length ? `And ${errors.size - shown.length} more.` : undefined;
  const message = paragraphs(...shown.map(({ text }) => text), more);
  const frames = shown.slice(0, 1).map(({ place }) => place);
  return { cases: [], breakages: [{ kind: 'build', fatal: true, failure: { message, frames } }] };
}

function javaError(lines: readonly string[], index: number): CompileError | undefined {
  const [, path, line, reason] = matchLine(MAVEN, lines[index]) ?? matchLine(JAVAC, lines[index]) ?? [];
  if (path === undefined) return undefined;
  const following = lines.slice(index + 1, index + DETAIL_LINES).map((text) => text.replace(MAVEN_TAG, ''));
  const details = takeWhile(following, (text) => /^\s+\S/.test(text));
  const text = [`error: ${reason}`, `  at ${path}:${line}`, ...details].join('\n');
  return { text, place: { path, line: Number(line) } };
}

function rustError(lines: readonly string[], index: number): CompileError | undefined {
  if (!RUSTC.test(lines[index] ?? '')) return undefined;
  const [, path, line] = matchLine(RUSTC_PLACE, lines[index + 1]) ?? [];
  if (path === undefined) return undefined;
  const text = takeWhile(lines.slice(index, index + DETAIL_LINES), (each) => each !== '').join('\n');
  return { text, place: { path, line: Number(line) } };
}

function oneLineError(printed: string | undefined): CompileError | undefined {
  const [, path, line, reason] = matchLine(GCC, printed) ?? matchLine(CYTHON_OR_GO, printed) ?? [];
  if (path === undefined) return undefined;
  return { text: `error: ${reason}\n  at ${path}:${line}`, place: { path, line: Number(line) } };
}

function takeWhile(lines: readonly string[], belongs: (line: string) => boolean): string[] {
  const end = lines.findIndex((line) => !belongs(line));
  return lines.slice(0, end < 0 ? undefined : end);
}
