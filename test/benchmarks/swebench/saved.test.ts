import assert from 'node:assert/strict';
import { sweBench } from '../../../src/benchmarks/swebench/benchmark';
import { verdictLabel } from '../../../src/model/score';
import { COMMIT, marked, task } from './rows';

const { id } = task();
const PASSING = marked('PASSED t.py::new', 'PASSED t.py::old');
const entry = {
  resolved: false,
  patch_exists: true,
  patch_successfully_applied: true,
  tests_status: {
    FAIL_TO_PASS: { success: [], failure: ['t.py::new'] },
    PASS_TO_PASS: { success: ['t.py::old'], failure: [] },
  },
};
const report = (fields = entry, key = id) => JSON.stringify({ [key]: fields }, null, 4);
const records = (...texts) => texts.map((text) => `2025-03-01 10:00:00,123 - INFO - ${text}\n`).join('');

async function grade(files, { patch, columns } = {}) {
  const logs = Object.entries(files).map(([name, text]) => ({ name, text }));
  return sweBench.gradeSaved(task(columns), {
    logs,
    patch: patch === undefined ? patch : Buffer.from(patch),
  });
}

async function summary(files, options) {
  const verdict = await grade(files, options);
  return [verdictLabel(verdict), ...verdict.warnings.map(({ code }) => code)].join('; ');
}

describe('Grading a saved SWE-bench run', () => {
  const RESOLVED = 'Resolved · F2P 1/1 · P2P 1/1';
  const REPORTED = 'Unresolved · F2P 0/1 · P2P 1/1';

  it('knows a lone file by its content', async () => {
    assert.equal(await summary({ 'out.log': PASSING }), RESOLVED);
    assert.equal(await summary({ 'out.log': `\ufeff${report()}` }), REPORTED);
    assert.equal(await summary({ 'out.log': 'bash: pytest: not found' }), 'No test results; no-results');
    assert.equal(
      await summary({ 'out.log': records('>>>>> Patch Apply Failed:\nno') }),
      'Patch did not apply; patch-failed',
    );
  });

  it('never takes the script for the log', async () => {
    assert.equal(await summary({ 'eval.sh': marked('pytest'), 'report.json': report() }), REPORTED);
  });

  it('grades the log, and warns if the report disagrees', async () => {
    const files = (resolved) => ({ 'report.json': report({ resolved }), 'test_output.txt': PASSING });
    assert.equal(await summary(files(true)), RESOLVED);
    assert.equal(await summary(files(false)), `${RESOLVED}; report-differs`);
  });

  it('takes a report alone at its word, with or without its id and lists', async () => {
    const { tests } = await grade({ 'report.json': JSON.stringify(entry) });
    assert.deepEqual(tests, [
      { id: 't.py::new', group: 'failToPass', status: 'failed' },
      { id: 't.py::old', group: 'passToPass', status: 'passed' },
    ]);
    assert.equal(await summary({ 'report.json': report({ resolved: true }) }), 'Resolved');
    assert.equal(
      await summary({ 'report.json': report({ resolved: false, patch_exists: false }) }),
      'No patch',
    );
  });

  it('does not believe a report that the patch did not apply', async () => {
    const files = { 'report.json': report({ resolved: false, patch_successfully_applied: false }) };
    assert.equal(await summary(files), 'No test results; no-results');
  });

  it('falls back on the report when the log has no parser here', async () => {
    const options = { columns: { log_parser: 'parse_log_jest' } };
    assert.equal(await summary({ 'report.json': report(), 'test_output.txt': PASSING }, options), REPORTED);
    await assert.rejects(grade({ 'test_output.txt': PASSING }, options), { code: 'unsupported-parser' });
  });

  it("reads the ending from the harness's own log, and not from a diff that it quotes", async () => {
    const ending = (...texts) =>
      grade({ 'run_instance.log': records('Git diff before:\n+>>>>> Patch Apply Failed', ...texts) });
    const refused = await ending('>>>>> Patch Apply Failed:\nHunk #1 FAILED at 3.\n');
    assert.equal(refused.outcome, 'patch-failed');
    assert.match(refused.warnings[0].message, /: Hunk #1 FAILED at 3\.$/);
    const stopped = await ending(
      `Traceback:\nError in evaluation for ${id}: Test timed out after 60 seconds.`,
    );
    assert.equal(stopped.outcome, 'timeout');
    assert.equal((await ending(`report: {}\nResult for ${id}: resolved: True`)).outcome, 'resolved');
    assert.equal((await ending(`report: {}\nResult for ${id}: resolved: False`)).outcome, 'unresolved');
    await assert.rejects(ending('Error creating container: no space'), {
      code: 'unreadable-results',
      details: ['Error creating container: no space'],
    });
  });

  it('calls an empty patch or a comment no patch, unless tests ran all the same', async () => {
    const files = { 'run_instance.log': records('>>>>> Patch Apply Failed:\nOnly garbage') };
    assert.equal(await summary({}, { patch: '' }), 'No patch');
    assert.equal(await summary(files, { patch: '# nothing to change\n' }), 'No patch');
    assert.equal(await summary({ 'test_output.txt': PASSING }, { patch: '' }), RESOLVED);
  });

  it("notices another task's files", async () => {
    const from = (commit) => ({ 'test_output.txt': `+ git checkout ${commit} t.py\n${PASSING}` });
    assert.equal(await summary(from(COMMIT)), RESOLVED);
    assert.equal(await summary(from('f'.repeat(40))), `${RESOLVED}; other-task`);

    const other = { 'report.json': report(entry, 'acme__shop-13') };
    assert.equal(await summary({ ...other, ...from(COMMIT) }), `${RESOLVED}; other-task`);
    await assert.rejects(grade(other), { code: 'unreadable-results', message: /is of acme__shop-13/ });

    const options = { columns: { FAIL_TO_PASS: ['t.py::else'] } };
    assert.equal(await summary({ 'report.json': JSON.stringify(entry) }, options), `${REPORTED}; other-task`);
  });

  it('rejects what holds no verdict', async () => {
    for (const files of [
      {},
      { 'report.json': report().slice(0, 40) },
      { 'run.json': '{"total_instances": 3}' },
    ])
      await assert.rejects(grade(files), { code: 'unreadable-results' });
  });
});
