import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { gradeLog } from '../../src/benchmarks/swebench/grade';
import { readRow } from '../../src/benchmarks/swebench/task';
import { findCauses } from '../../src/reports/causes';
import { diagnose } from '../../src/reports/diagnose';
import { treeOf } from '../reports/project';
import { dataPath } from '../support/folders';

/** The folders of the published SWE-bench runs, such as `grading/mini-lite-dev/pvlib__pvlib-python-1072`. */
export function runFolders(): string[] {
  const lines = readFileSync(dataPath('grading', 'index.jsonl'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line).dir);
}

/** A published run, graded and then read as a score is. `edit` changes its log first. */
export async function explainedRun(folder, { files = {}, edit = (text) => text } = {}) {
  const unzipped = (name) => gunzipSync(readFileSync(dataPath(folder, `${name}.gz`))).toString();
  const logs = [{ name: 'test_output.txt', text: edit(unzipped('test_output.txt')) }];
  const patchPath = dataPath(folder, 'patch.diff');
  const patch = existsSync(patchPath) ? readFileSync(patchPath) : undefined;
  const graded = gradeLog(readRow(JSON.parse(unzipped('task.json'))), logs[0].text);
  const { tests } = await diagnose(graded.tests, logs, treeOf(files, '/testbed'));
  const verdict = { ...graded, tests };
  return { folder, logs, verdict, causes: await findCauses({ verdict, logs, patch, root: '/testbed' }) };
}
