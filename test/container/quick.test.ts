import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAttempt } from '../../src/attempt/create';
import { clean, deleteAttempt, resetAttempt } from '../../src/attempt/lifecycle';
import { Store } from '../../src/attempt/store';
import { warmRecord } from '../../src/attempt/warm';
import { WorkContainer } from '../../src/attempt/work-container';
import { readTask } from '../../src/benchmarks/registry';
import { quietJob } from '../../src/model/job';
import { failedTests } from '../../src/quick/failures';
import { runQuickly } from '../../src/quick/run';
import { readSuite } from '../../src/quick/suite';
import { scoreHistory } from '../../src/scoring/history';
import { attemptOpener, plainTask } from '../support/attempts';
import { commandLine, containersOf } from '../support/command';
import { tempFolder, writeTree } from '../support/folders';
import { ALWAYS_PASS, replaced, SOURCE, sweTask, TESTS } from '../tasks/swebench';

const [CAPITALS, ZERO] = ['test_parses_capitals', 'test_describes_zero'].map((name) => `${TESTS}::${name}`);
const statuses = ({ tests }) => tests.map(({ status }) => status).join(' ');

/** The steps build on one another. */
describe('a warm container', () => {
  const job = quietJob();
  let store, engine, work, attempt, suite, source;
  before(async () => {
    const { row } = await sweTask();
    const steps = 'export SPEED=slow\necho built >>/tmp/builds\n[ ! -e broken ] || exit\n[ ! -e flawed ]\n';
    const script = replaced(row.eval_script, ": '>>>>> Start", `${steps}: '>>>>> Start`);
    store = await Store.open(tempFolder());
    engine = await store.connect();
    work = await createAttempt(
      store,
      engine,
      await readTask({ row: { ...row, eval_script: script } }),
      {},
      job,
    );
    ({ attempt } = work);
    suite = await readSuite(attempt, undefined, job);
    source = readFileSync(join(attempt.folder, SOURCE), 'utf8');
  });
  after(() => engine.clean([]));

  const test = async (entries, options = {}, on = job) =>
    (await runQuickly(engine, suite, { entries, ...options }, on)).run;
  const write = (files) => writeTree(attempt.folder, files);
  const remove = (...paths) =>
    paths.forEach((path) => rmSync(join(attempt.folder, path), { recursive: true }));
  const warmId = () => JSON.parse(readFileSync(warmRecord(attempt.paths), 'utf8')).container;
  const sh = async (sandbox, text) => String((await sandbox.exec(['sh', '-c', text])).stdout);
  const inWarm = async (text) => sh(await engine.resume(warmId()), text);

  it('runs one hidden test, and keeps it from the workspace, the work container and the history', async () => {
    const { tests } = await test([ZERO]);
    assert.deepEqual(
      tests.map(({ id, group, status, location, stack, expected }) => [
        id,
        group,
        status,
        location.line,
        stack[0].line,
        expected,
      ]),
      [[ZERO, 'failToPass', 'failed', 16, 17, "'0s'"]],
    );
    await work.sync(job);
    assert.doesNotMatch(readFileSync(join(attempt.folder, TESTS), 'utf8'), /zero/);
    assert.equal(await sh(work.sandbox, 'grep -rl describes_zero /testbed /tmp /opt'), '');
    assert.deepEqual([await scoreHistory(attempt), await attempt.areTestsShown()], [[], true]);
  });

  it('follows an edit of the same size in the same second, and its reversal, and builds only after a change', async () => {
    const container = warmId();
    const second = (text) =>
      `${source}\nimport os\nos.utime(__file__, (1, 1))\ndescribe = lambda _: "${text}"\n`;
    write({ [SOURCE]: second('0s') });
    assert.equal(statuses(await test([ZERO])), 'passed');
    write({ [SOURCE]: second('1s') });
    assert.equal((await test([ZERO])).tests[0].actual, "'1s'");
    write({ [SOURCE]: source });
    assert.equal((await test([ZERO])).tests[0].actual, "''");
    await test([ZERO]);
    assert.deepEqual([warmId(), await inWarm('wc -l </tmp/builds')], [container, '4\n']);
  });

  it("runs the hidden tests in place of the solver's file, and the solver's own file with the task's variables", async () => {
    const own = 'import os\n\n\ndef test_speed():\n    assert os.environ["SPEED"] == "slow"\n';
    const original = readFileSync(join(attempt.folder, TESTS));
    write({ [TESTS]: ALWAYS_PASS, 'tests/own/test_own.py': own });
    const { tests, warnings } = await test([ZERO, 'tests/own/test_own.py']);
    assert.deepEqual(
      tests.map(({ id, group, status }) => [id, group, status]),
      [
        ['tests/own/test_own.py::test_speed', undefined, 'passed'],
        [ZERO, 'failToPass', 'failed'],
      ],
    );
    assert.deepEqual(
      warnings.map(({ code }) => code),
      ['hidden-test-touched'],
    );
    write({ [TESTS]: original });
  });

  it('deletes what the solver deletes, even a file that a test has rewritten', async () => {
    await inWarm(`echo '# rewritten' >>${SOURCE}`);
    remove('tests/own', SOURCE);
    const { tests } = await test([ZERO]);
    assert.match(`${tests[0].status} ${tests[0].message}`, /^error ModuleNotFoundError/);
    assert.equal(await inWarm('ls tests/own clock/durations.py'), '');
    write({ [SOURCE]: source });
  });

  it('runs no test after a build that stops, and warns of one in which a step fails', async () => {
    write({ broken: '' });
    assert.match((await test([ZERO])).tests[0].message, /^The build failed/);
    remove('broken');
    write({ flawed: '' });
    const run = await test([ZERO]);
    assert.deepEqual([statuses(run), run.warnings[0].code], ['failed', 'build-step-failed']);
    remove('flawed');
  });

  it('gives a result while a later test still runs, and kills that test on cancel', async () => {
    write({
      [SOURCE]: `${source}\nimport subprocess\ndescribe = lambda _: subprocess.run(["sleep", "601"])\n`,
    });
    const cancellation = new AbortController();
    const arrived = [];
    const onResult = ({ id, status }) => (arrived.push([id, status]), cancellation.abort());
    await assert.rejects(test([CAPITALS, ZERO], { onResult }, quietJob({ signal: cancellation.signal })), {
      name: 'AbortError',
    });
    assert.deepEqual(
      [arrived, await inWarm("pgrep -f 'py[t]est|sleep 60[1]'")],
      [[[CAPITALS, 'failed']], ''],
    );
    write({ [SOURCE]: source });
  });

  for (const crash of [
    '__import__("ctypes").string_at(0)',
    '__import__("os")._exit(0)',
    'raise KeyboardInterrupt',
  ]) {
    it(`does not pass a file whose run ends midway, by ${crash}`, async () => {
      write({ 'tests/test_mine.py': `def test_a():\n    pass\n\n\ndef test_b():\n    ${crash}\n` });
      assert.equal(statuses(await test(['tests/test_mine.py'])), 'passed error');
      remove('tests/test_mine.py');
    });
  }

  it('runs a test beside a mistyped one, and does not keep that among the failures', async () => {
    const [passing, typo] = [`${TESTS}::test_describes_minutes`, `${TESTS}::test_typo`];
    assert.equal(statuses(await test([passing, typo])), 'passed missing');
    assert.ok(!(await failedTests(attempt)).includes(typo));
  });

  it('is made again after its user was killed', async () => {
    const file = warmRecord(attempt.paths);
    const record = JSON.parse(readFileSync(file, 'utf8'));
    writeFileSync(file, JSON.stringify({ ...record, isInUse: true }));
    await test([ZERO]);
    assert.equal(await engine.resume(record.container), undefined);
  });

  it('is made again once when it is lost and two runs ask for it together', async () => {
    await (await engine.resume(warmId())).remove();
    assert.deepEqual((await Promise.all([test([ZERO]), test([CAPITALS])])).map(statuses), [
      'failed',
      'failed',
    ]);
    assert.deepEqual(await containersOf(store.home), [work.sandbox.id, warmId()].sort());
  });

  it('outlives the work container, and a clean while it is in use', async () => {
    await work.sandbox.remove();
    work = await WorkContainer.open(engine, attempt, undefined, job);
    const gate =
      'import os, time\nprint("waiting", flush=True)\nwhile not os.path.exists("/tmp/go"): time.sleep(0.05)\n';
    write({ [SOURCE]: source + gate });
    let onStart;
    const started = new Promise((resolve) => (onStart = resolve));
    const running = test([ZERO], {}, quietJob({ output: (text) => text.startsWith('$ ') && onStart() }));
    await started;
    assert.deepEqual((await clean(store, engine)).containers, []);
    await inWarm('touch /tmp/go');
    assert.equal(statuses(await running), 'failed');
    write({ [SOURCE]: source });
  });

  it('is removed by clean, by reset and by delete', async () => {
    assert.deepEqual((await clean(store, engine)).containers, [warmId()]);
    writeFileSync(warmRecord(attempt.paths), '{"contai');
    await test([ZERO]);
    await resetAttempt(engine, attempt, job);
    assert.deepEqual(await containersOf(store.home), []);
    await test([ZERO]);
    await deleteAttempt(store, Promise.resolve(engine), attempt.id, job);
    assert.deepEqual([await containersOf(store.home), existsSync(attempt.paths.records)], [[], false]);
  });
});

describe('quick runs of a Harbor task', () => {
  const open = attemptOpener();

  it("take the verifier's set-up and its pytest command, and name tests as a score does", async () => {
    const folder = plainTask({
      toml: '[verifier.env]\nWANTED = "2"',
      verifier:
        'python3 -c "from src.a import A; print(A)" >/tmp/answer\npython3 -m pytest -q \\\n  /tests/test_outputs.py',
    });
    const check = 'assert open("/tmp/answer").read().strip() == os.environ["WANTED"]';
    writeTree(folder, {
      'tests/test_outputs.py': `import os\n\n\ndef test_answer():\n    ${check}\n\n\ndef test_import():\n    import src.a\n`,
    });
    const { attempt, engine, job, write } = await open(folder);
    const suite = await readSuite(attempt, undefined, job);
    const entries = suite.tests.map(({ id }) => id);
    const { run, sources } = await runQuickly(engine, suite, { entries }, job);
    assert.deepEqual(
      [run.tests.map(({ id, status, location }) => [id, status, location]), [...sources.keys()]],
      [
        [
          ['../tests/test_outputs.py::test_answer', 'failed', { path: '/tests/test_outputs.py', line: 4 }],
          ['../tests/test_outputs.py::test_import', 'passed', { path: '/tests/test_outputs.py', line: 8 }],
        ],
        ['/tests/test_outputs.py'],
      ],
    );
    write({ 'src/a.py': 'A = 2\n' });
    assert.equal(statuses((await runQuickly(engine, suite, { entries }, job)).run), 'passed passed');

    write({
      'src/a.py': 'import sys, ctypes\nA = 2\nif "pytest" in sys.modules:\n    ctypes.string_at(0)\n',
    });
    assert.equal(statuses((await runQuickly(engine, suite, { entries }, job)).run), 'passed error');
  });
});

describe('benchside test', () => {
  const { run, json } = commandLine();
  let attempt;
  before(async () => {
    const { dataset, patches } = await sweTask();
    ({ attempt } = await json(['open', dataset, '--patch', '-', '--no-editor'], { input: patches.wrong }));
  });
  after(() => run(['delete', attempt]));

  it('refuses a name that no test has, and --failed before any result', async () => {
    for (const [word, code] of [
      ['test_nothing', 'unknown-test'],
      ['--failed', 'no-results'],
    ]) {
      const { status, error } = await json(['test', attempt, word]);
      assert.deepEqual([status, error.code], [2, code]);
    }
  });

  it('runs a file, and says that the result is not official', async () => {
    const { status, stdout } = await run(['test', attempt, TESTS]);
    assert.equal(status, 1);
    assert.match(
      stdout,
      /^✗ F2P .*test_describes_zero\n.*:17: .*\n1 failed, 3 passed · quick run, not official\n$/,
    );
  });

  it('runs only what failed, on an edit made in the container, until nothing has', async () => {
    await run(['exec', attempt, '--', 'sed', '-i', 's/join(parts)/& or "0s"/', SOURCE]);
    const { status, official, tests } = await json(['test', attempt, '--failed']);
    assert.deepEqual(
      [status, official, tests.map(({ id, status }) => [id, status])],
      [0, false, [[ZERO, 'passed']]],
    );
    assert.deepEqual((await json(['test', attempt, '--failed'])).tests, []);
  });

  it('marks a later score', async () => {
    const { resolved, testsShown } = await json(['score', attempt]);
    assert.deepEqual([resolved, testsShown], [true, true]);
  });
});
