import { join } from 'node:path';
import { quietJob } from '../../src/model/job';
import { readTrajectory } from '../../src/trajectory/read';
import { tempFolder } from '../support/folders';

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** `line 3` to `line 5`, each with its line break. */
export const lines = (from, to, format = (number) => `line ${number}`) =>
  Array.from({ length: to - from + 1 }, (_, index) => `${format(from + index)}\n`).join('');

export const numbered = (from, to) =>
  lines(from, to, (number) => `${String(number).padStart(6)}\tline ${number}`);

export const range = ({ path, start, end }) => (start ? `${path}:${start}-${end ?? ''}` : `${path}:?`);

/** Effects in a line, such as `read a.py:1-3, change a.py, failed`. */
export const told = (step) =>
  [
    ...step.reads.map((read) => `read ${range(read)}`),
    ...step.seen.map(({ path, line }) => `saw ${path}${line ? `:${line}` : ''}`),
    ...step.edits.map(({ kind, path, isRevert }) => `${isRevert ? 'revert' : kind} ${path}`),
    ...(step.failedEdits ?? []).map((path) => `could not edit ${path}`),
    ...(step.missingPaths ?? []).map((path) => `no ${path}`),
    ...(step.lookups ?? []).map(({ source }) => source),
    step.check &&
      [
        step.check.kind,
        ...step.check.targets,
        { true: 'pass', false: 'fail' }[step.check.passed] ?? 'ran',
      ].join(' '),
    step.uninterpreted.length > 0 && 'uninterpreted',
    step.failed && 'failed',
  ]
    .filter(Boolean)
    .join(', ');

/** Reads the first of these files. What is not text or bytes is written as JSON. */
export async function load(files, options = {}) {
  const asContent = (value) =>
    typeof value === 'string' || Buffer.isBuffer(value) ? value : JSON.stringify(value, null, 2);
  const folder = tempFolder(
    Object.fromEntries(Object.entries(files).map(([name, value]) => [name, asContent(value)])),
  );
  const warnings = [];
  const job = quietJob({ warn: ({ code }) => warnings.push(code) });
  const trajectory = await readTrajectory(join(folder, Object.keys(files)[0]), options, job);
  return { ...trajectory, folder, warnings, told: trajectory.steps.map(told) };
}

/** A Claude Code session of `[tool, input, output, isError]`. */
export const claudeSession = (calls) =>
  jsonLines(
    calls.flatMap(([name, input, content, is_error], id) => [
      {
        type: 'assistant',
        cwd: '/repo',
        message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
      },
      {
        type: 'user',
        message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content, is_error }] },
      },
    ]),
  );
