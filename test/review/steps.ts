import { inspect } from '../../src/review/inspection';
import { markFiles } from '../../src/review/review';
import { Trace } from '../../src/review/trace/trace';
import { threeWays } from '../../src/review/versions';

export const step = (parts = {}) => ({
  ...{ turn: 1, phase: 'localization', isRepair: false, tool: 'Bash', command: 'true', output: '' },
  ...{ failed: false, reads: [], seen: [], edits: [], uninterpreted: [] },
  ...parts,
});
export const read = (path, start?, end?, lines?) => step({ reads: [{ path, start, end, lines }] });
export const edit = (path, before, after, more = {}) =>
  step({ edits: [{ path, kind: 'change', replacements: [{ before, after }] }], ...more });

/** A view of these lines of a text. */
export const view = (path, text, start, end) =>
  read(path, start, end, text.split('\n').slice(start - 1, end));

/** Functions of three lines each, with no gap. */
export const defs = (values) =>
  Object.entries(values)
    .map(([name, value]) => `def ${name}():\n    ${name}_result = ${value}\n    return ${name}_result\n`)
    .join('');

export const entries = (texts) =>
  new Map(
    Object.entries(texts).map(([path, text]) => [
      path,
      text === undefined ? undefined : { kind: 'file', content: Buffer.from(text) },
    ]),
  );

/** `loaded` gets every path whose text is asked for. */
export function traceOver(texts, loaded = []) {
  const files = entries(texts);
  return new Trace({
    paths: async () => files.keys(),
    read: async (paths) => (loaded.push(...paths), files),
  });
}

export async function reviewed({ base, gold, attempt = {}, steps = [] }) {
  const trace = await traceOver(base).follow(steps);
  const marked = await markFiles(threeWays(entries(base), entries(gold), entries(attempt)));
  return { ...(await inspect(marked, trace)), trace };
}
