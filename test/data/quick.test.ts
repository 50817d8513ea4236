import assert from 'node:assert/strict';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { quickPlan } from '../../src/benchmarks/swebench/quick';
import { readRow } from '../../src/benchmarks/swebench/task';
import { runnerFor } from '../../src/runners/registry';
import { dataPath } from '../support/folders';

const RUNNERS = { 'django/django': "Django's runtests.py", 'sympy/sympy': "SymPy's bin/test" };

describe('quick runs of SWE-bench Verified', () => {
  it("have each task's runner, a command for no other file than the one chosen, and a build that leaves Git alone", async () => {
    const file = await asyncBufferFromFile(dataPath('swebench', 'v5', 'verified.parquet'));
    const rows = await parquetReadObjects({ file, compressors });
    assert.equal(rows.length, 500);
    for (const task of rows.map(readRow)) {
      const { commands, failToPass: ids, build } = quickPlan(task);
      const hiddenPaths = task.spec.testPatch.match(/(?<=^\+\+\+ b\/).*/gm);
      const paths = [`${task.repo.split('/')[1]}/__init__.py`, 'bin/test', ...hiddenPaths];
      const facts = { ids, commands, hiddenPaths, paths };
      const runner = runnerFor(facts);
      assert.equal(runner?.name, RUNNERS[task.repo] ?? 'pytest', task.id);
      const [{ argv }] = runner.invocation(facts, { tests: [], files: ['tests/own.py'] }).commands;
      const targets = argv.slice(1).filter((word) => /^[a-z].*[./]|^own$/.test(word));
      assert.match(targets.join(' '), /^(tests\/own\.py|own)$/, task.id);
      assert.doesNotMatch(build.script, /^git (?!config)|^[-+@]/m, task.id);
    }
  });
});
