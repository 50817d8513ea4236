/** A console log, cut where SWE-bench's script marks the start and the end of its tests. */
interface Stages {
  /** Git's and the installer's output. Empty in a log with no marks. */
  readonly setUp: readonly string[];
  /** To the end of the log, since a runner's buffered output can arrive after the end mark. */
  readonly tests: readonly string[];
  /** What the shell traced between the marks. */
  readonly commands: readonly string[];
  /** What was printed between the marks. */
  readonly output: readonly string[];
}

const TRACE = /^\++ /;
const START = /^(?:\++ (?::|echo) '?)?>>>>> Start Test Output/;
const END = '>>>>> End Test Output';
const TARGET = /^[\w./-]{1,200}$/;
const MAX_TARGETS = 50;

export function stagesOf(lines: readonly string[]): Stages {
  const start = lines.findIndex((line) => START.test(line));
  if (start < 0) return { setUp: [], tests: lines, commands: [], output: [] };

  const tests = lines.slice(start + 1);
  const end = tests.findIndex((line) => line.includes(END));
  const marked = end < 0 ? tests : tests.slice(0, end);
  const printed = marked.findIndex((line) => !isTrace(line));
  const commands = printed < 0 ? marked : marked.slice(0, printed);
  return { setUp: lines.slice(0, start), tests, commands, output: marked.slice(commands.length) };
}

/** A line that `set -x` printed. */
export function isTrace(line: string): boolean {
  return TRACE.test(line);
}

/** The arguments that may name a file or module of tests. */
export function targetsOf({ commands }: Stages): string[] {
  return commands
    .flatMap((command) => command.split(' ').slice(2))
    .filter((word) => TARGET.test(word) && /^[^-\d]/.test(word))
    .slice(0, MAX_TARGETS);
}
