import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { codeOf, messageOf } from '../../model/errors';
import { isRow } from '../../model/json';
import type { Row } from '../../model/task';
import { decodeText } from '../../model/text';
import { before, universalNewlines } from './parsers/python-text';
import { malformed, type SweTask, toTask } from './task';

/** Other benchmarks have a `task.yaml` too. Any three of these mark ours, even if a file is lost. */
const MARKS = ['task.yaml', 'tests.json', 'eval.sh', 'gold.patch', 'test.patch'];

/** Reads `tasks/<id>/` of a task repository. Its `Dockerfile` is built only when it names no image. */
export async function readFolder(folder: string): Promise<SweTask | undefined> {
  const names = await namesIn(folder);
  if (MARKS.filter((name) => names.includes(name)).length < 3) return undefined;

  const broken = (problem: string): Error => malformed(basename(folder), [problem]);
  const text = async (name: string): Promise<string> => {
    if (!names.includes(name)) throw broken(`${name} is missing`);
    return decodeText(await readFile(join(folder, name)));
  };
  const fields = async (name: string, parse: (text: string) => unknown): Promise<Row> => {
    const content = await text(name);
    try {
      const parsed = parse(content);
      if (isRow(parsed)) return parsed;
    } catch (error) {
      throw broken(`${name} cannot be read: ${before(messageOf(error), '\n').replace(/:$/, '')}`);
    }
    throw broken(`${name} holds no fields`);
  };

  const row: Row = {
    // Every value stays text, or a commit such as 1234e56 would become a number.
    ...(await fields('task.yaml', (yaml) =>
      parseYaml(universalNewlines(yaml), { schema: 'failsafe', logLevel: 'error' }),
    )),
    problem_statement: await text('problem_statement.md'),
    patch: asCommitted(await text('gold.patch')),
    test_patch: asCommitted(await text('test.patch')),
    eval_script: asCommitted(await text('eval.sh')),
    ...(await fields('tests.json', JSON.parse)),
  };
  if (!row.eval_script) throw broken('eval.sh is empty');
  if (!row.log_parser) throw broken('task.yaml has no log_parser');
  return toTask(
    row,
    { folder },
    names.includes('Dockerfile') ? { kind: 'build', context: folder } : undefined,
  );
}

async function namesIn(folder: string): Promise<string[]> {
  try {
    return await readdir(folder);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/**
 * Undoes a Windows checkout. The first line, a header or a shebang, has CRLF for no other reason, and Git leaves
 * alone a file that had some CRLF lines already.
 */
function asCommitted(text: string): string {
  return before(text, '\n').endsWith('\r') ? text.replaceAll('\r\n', '\n') : text;
}
