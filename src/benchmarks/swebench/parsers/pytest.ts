import { before, strip, words } from './python-text';
import { byLine, type Result } from './result';

const STATUSES = ['PASSED', 'FAILED', 'ERROR', 'XFAIL', 'SKIPPED'];
const MESSAGE_DASH = ' - ';

/** Reads the summary that `pytest -rA` prints, and cuts each id at its first space. */
export const pytest = byLine(summaryResult);

/** As `pytest`, but a parameter that is an absolute path keeps only its last part. */
export const pytestWithPaths = byLine((line) => {
  const result = summaryResult(line);
  return result && { ...result, name: withShortPath(result.name) };
});

/** As `pytest`, with two members of an enum written as the numbers that the expected ids have. */
export const matplotlib = byLine((line) =>
  summaryResult(line.replaceAll('MouseButton.LEFT', '1').replaceAll('MouseButton.RIGHT', '3')),
);

/** Keeps ids whole, ignores simple colours, and also reads the `id STATUS` lines of an old `pytest -v`. */
export const pytestWholeIds = byLine((coloured) => {
  // eslint-disable-next-line no-control-regex -- The harness drops these, tabs included.
  const line = coloured.replace(/\[\p{Nd}+m/gu, '').replace(/[\x01-\x1f]/g, '');
  if (startsWithStatus(line)) {
    const [status = '', ...id] = words(line.startsWith('FAILED') ? before(line, MESSAGE_DASH) : line);
    return id[0] === undefined || countsSkips(status, id[0]) ? undefined : { name: id.join(' '), status };
  }
  if (!STATUSES.some((status) => line.endsWith(status))) return undefined;
  const id = words(line);
  const status = id.pop() ?? '';
  return id.length > 0 ? { name: id.join(' '), status } : undefined;
});

/** Knows only passes and failures, and takes passes from the lines of `pytest -v` too. */
export const seaborn = byLine((line) => {
  const [first = '', second] = words(line, 2);
  if (second === undefined) return undefined;
  if (line.startsWith('FAILED')) return { name: second, status: 'FAILED', id: wholeId(line, first) };
  if (line.includes(' PASSED ')) return second === 'PASSED' ? { name: first, status: second } : undefined;
  return line.startsWith('PASSED') ? { name: second, status: 'PASSED', id: wholeId(line, first) } : undefined;
});

function summaryResult(line: string): Result | undefined {
  if (!startsWithStatus(line)) return undefined;
  const [status = '', name] = words(line.startsWith('FAILED') ? line.replaceAll(MESSAGE_DASH, ' ') : line, 2);
  if (name === undefined || countsSkips(status, name)) return undefined;
  return { name, status, id: wholeId(line, status) };
}

function startsWithStatus(line: string): boolean {
  return STATUSES.some((status) => line.startsWith(status));
}

/** As in `SKIPPED [2] tests/a.py:7: reason`. After another status, such a word does count as a test. */
function countsSkips(status: string, word: string): boolean {
  return status === 'SKIPPED' && /^\[\p{Nd}+\]$/u.test(word);
}

/** A dash inside the parameters does not start the message. */
function wholeId(line: string, status: string): string {
  const rest = strip(line.slice(status.length));
  const plain = before(rest, MESSAGE_DASH);
  if (!plain.includes('[')) return plain;
  const end = rest.indexOf(`]${MESSAGE_DASH}`);
  return end < 0 ? rest : rest.slice(0, end + 1);
}

/** Whatever follows the last bracket is lost. */
function withShortPath(name: string): string {
  const [open, close] = [name.indexOf('['), name.lastIndexOf(']')];
  if (open < 0 || close < open) return name;
  const parameter = name.slice(open + 1, close);
  const isPath = /^\/(?!\/)/.test(parameter) && !parameter.includes('*');
  return `${name.slice(0, open)}[${isPath ? parameter.slice(parameter.lastIndexOf('/')) : parameter}]`;
}
