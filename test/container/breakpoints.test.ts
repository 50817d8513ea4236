import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { warmRecord } from '../../src/attempt/warm';
import { quietJob } from '../../src/model/job';
import { debuggable, debugSession } from '../support/debug-session';
import { writeTree } from '../support/folders';
import { SOURCE, sweTask, TESTS } from '../tasks/swebench';

const [CAPITALS, ZERO] = ['test_parses_capitals', 'test_describes_zero'].map((name) => `${TESTS}::${name}`);

describe('a debugged test', () => {
  const bench = debuggable(async () => ({ row: (await sweTask()).row }));
  const sh = async (sandbox, text) => String((await sandbox.exec(['sh', '-c', text])).stdout);
  async function assertNothingRuns() {
    const { container } = JSON.parse(readFileSync(warmRecord(bench.attempt.paths), 'utf8'));
    assert.equal(await sh(await bench.engine.resume(container), "pgrep -af '[d]ebug'"), '');
  }

  it('stops in the hidden test, the workspace and a library, and then where it fails', async () => {
    const breakpoints = {
      [`copy:${TESTS}`]: [13],
      [`mirror:${SOURCE}`]: [13],
      [`mirror:${TESTS}`]: [5],
      'mirror:../outside.py': [1],
    };
    const session = debugSession(bench, [CAPITALS], { breakpoints });
    assert.deepEqual((await session.stop()).stack, [`copy:${TESTS}:13`]);
    assert.match(session.texts.get(TESTS), /def test_parses_capitals/);
    const bound = Object.values(session.bound).flat();
    assert.deepEqual(
      bound.map(({ verified }) => verified),
      [true, true, false, false],
    );
    assert.match(bound[2].message, /^A hidden test runs in place/);

    assert.equal((await session.stop('stepIn')).at, `step mirror:${SOURCE}:10`);
    assert.deepEqual(await session.locals(), { text: "'2H'" });
    await session.stop('next');
    assert.match((await session.stop('stepIn')).at, /^step container:\/usr\/lib\/python3[\d.]+\/re\b/);
    assert.equal((await session.stop('continue')).at, `breakpoint mirror:${SOURCE}:13`);
    assert.equal(await session.evaluate('total + 1'), '1');

    assert.equal((await session.stop('continue')).at, `exception copy:${TESTS}:13`);
    assert.equal(await session.finish(), 'failed');
    assert.equal((await session.finished).tests[0].actual, '0');
    await assertNothingRuns();
    assert.equal(await sh(bench.work.sandbox, 'find /opt -name "*debug*"'), '');
  });

  it('stops at its first line if there is no breakpoint, and leaves no process when the user ends the session', async () => {
    const session = debugSession(bench, [ZERO]);
    assert.equal((await session.stop()).at, `entry copy:${TESTS}:17`);
    await session.evaluate(
      "__import__('subprocess').Popen(['sh', '-c', 'sleep 99; : debug'], start_new_session=True)",
    );
    await session.request('disconnect');
    await assert.rejects(session.finished, { name: 'AbortError' });
    await assertNothingRuns();
  });

  it('follows an edit, stops where an import fails, and leaves no process when cancelled', async () => {
    const source = readFileSync(join(bench.attempt.folder, SOURCE), 'utf8');
    writeTree(bench.attempt.folder, { [SOURCE]: `${source}import no_such_module\n` });
    const cancellation = new AbortController();
    const session = debugSession(bench, [ZERO], { job: quietJob({ signal: cancellation.signal }) });
    assert.equal((await session.stop()).at, `exception mirror:${SOURCE}:24`);
    cancellation.abort();
    await assert.rejects(session.finished, { name: 'AbortError' });
    await assertNothingRuns();
  });
});
