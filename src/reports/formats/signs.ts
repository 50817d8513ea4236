import type { StopKind } from '../report';
import { matchLine } from '../text';

/** A line that tells why a process ended. */
export interface Sign {
  readonly kind: StopKind;
  readonly message: string;
  readonly index: number;
}

const SIGNALS: Readonly<Record<string, string>> = {
  4: 'Illegal instruction',
  6: 'Aborted',
  7: 'Bus error',
  8: 'Floating point exception',
  9: 'Killed',
  11: 'Segmentation fault',
};
const NAME = `(${Object.values(SIGNALS).join('|')})`;
const NUMBER = `(${Object.keys(SIGNALS).join('|')})`;
const STATUS = `(${Object.keys(SIGNALS)
  .map((signal) => 128 + Number(signal))
  .join('|')})`;

/**
 * Those that say most come first. Few are tied to the start of a line, since a process dies wherever the runner's
 * progress has left the cursor. The first group is the message, or the number of a signal.
 */
const SIGNS: readonly (readonly [StopKind, RegExp, string?])[] = [
  ['timeout', /\+{5} Timeout \+{5}/, 'A test ran out of time, and pytest-timeout ended the run.'],
  ['timeout', /^(?:Timeout error: \d+ seconds exceeded|>>>>> Tests Timed Out)/, 'The run ran out of time.'],
  ['memory', /(memory allocation of \d+ bytes failed|JavaScript heap out of memory)$/],
  ['memory', /(?:an instance of '|what\(\): +)(std::bad_alloc)/],
  ['memory', /^(?:Exception in thread "[^"]*" |\[ERROR\] |> )?(java\.lang\.OutOfMemoryError.*)/],
  ['memory', /^# (There is insufficient memory for the Java Runtime Environment)/],
  ['crash', /(Fatal Python error: .+)/],
  ['crash', /(thread '[^']{0,200}'(?: \(\d+\))? has overflowed its stack)$/],
  ['crash', /^# (A fatal error has been detected by the Java Runtime Environment)/],
  // As told by bash, by dash or BusyBox, by tox, by cargo, and by SWE-bench's script.
  ['crash', new RegExp(String.raw`: line \d+: +\d+ ${NAME}\b`)],
  ['crash', new RegExp(String.raw`(?:^|\.py [.FEsxX]*|::\S{1,300} | \.\.\. )${NAME}(?: \(core dumped\))?$`)],
  ['crash', new RegExp(String.raw`(?:: exit |\(exited with code )-${NUMBER}\b`)],
  ['crash', new RegExp(String.raw`\(signal: ${NUMBER}, SIG`)],
  ['crash', new RegExp(String.raw`^>>>>> Test Exit Code: ${STATUS}$`)],
  ['crash', /^\[ERROR\] .*(The forked VM terminated without properly saying goodbye)/],
];

/** One pattern rules out nearly every line, which is much quicker than trying each. */
const ANY_SIGN = new RegExp(SIGNS.map(([, { source }]) => source).join('|'));

export function findSign(lines: readonly string[]): Sign | undefined {
  const suspects = lines.flatMap((line, index) => (matchLine(ANY_SIGN, line) ? [{ line, index }] : []));
  for (const [kind, pattern, fixed] of SIGNS) {
    const { line, index = 0 } = suspects.find((suspect) => pattern.test(suspect.line)) ?? {};
    if (line === undefined) continue;
    const said = fixed ?? pattern.exec(line)?.[1] ?? line;
    const message = SIGNALS[Number(said) % 128] ?? said;
    return { kind: message === SIGNALS[9] ? 'killed' : kind, message, index };
  }
  return undefined;
}
