import assert from 'node:assert/strict';
import { join } from 'node:path';
import { quietJob } from '../../src/model/job';
import { scoreSaved } from '../../src/scoring/saved-score';
import { readScoreFile, writeScoreFile } from '../../src/scoring/score-file';
import { marked, row, task } from '../benchmarks/swebench/rows';
import { commandLine } from '../support/command';
import { tempFolder } from '../support/folders';

describe('a score of 12,000 tests', () => {
  const ids = Array.from({ length: 12_000 }, (_, number) => `t.py::test_${number}`);
  const lists = { FAIL_TO_PASS: ids.slice(0, 1), PASS_TO_PASS: ids.slice(1) };
  const resultOf = (id, index) => (index % 1000 ? `PASSED ${id}` : `FAILED ${id} - KeyError: 'é${index}'`);
  const text = marked('=== short test summary info ===', ...ids.map(resultOf), '=== 12 failed in 1.00s ===');

  it('is the same from the threads of the built command as from one thread', async () => {
    const cwd = tempFolder({ 'task.jsonl': JSON.stringify(row(lists)), 'test_output.txt': text });
    const args = ['grade', 'task.jsonl', '--log', 'test_output.txt'];
    const { status, ...graded } = await commandLine().json(args, { cwd });
    const saved = { logs: [{ name: 'test_output.txt', text }] };
    const { score } = await scoreSaved(task(lists), saved, { savedAt: graded.startedAt }, quietJob());

    assert.deepEqual([status, graded.passToPass.failed.length], [1, 11]);
    assert.match(graded.tests[11_000].message, /é11000/);
    assert.deepEqual(graded, JSON.parse(JSON.stringify(score)));
  });

  it('is read once while its file stays the same', async () => {
    const path = join(tempFolder(), 'score.json');
    const tests = ids.map((id) => ({ id, message: 'x'.repeat(400) }));
    await writeScoreFile(path, { tests });
    const first = await readScoreFile(path);
    assert.deepEqual(first, { tests });
    assert.equal(await readScoreFile(path), first);
    await writeScoreFile(path, { tests: tests.slice(1) });
    assert.equal((await readScoreFile(path)).tests.length, 11_999);
  });
});
