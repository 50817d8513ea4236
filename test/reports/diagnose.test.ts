import assert from 'node:assert/strict';
import fc from 'fast-check';
import { diagnose } from '../../src/reports/diagnose';
import { readOutcomes } from '../../src/reports/outcomes';
import { listed, places, projectFiles, recorded, treeOf } from './project';

const SHARE = 'tests/test_cart.py::test_share';
const traceback = (...frames) =>
  [
    'Traceback (most recent call last):',
    ...frames.map((path) => `  File "${path}", line 1, in f`),
    'OSError',
  ].join('\n');

describe('diagnosing', () => {
  it('keeps a status that the log contradicts, and explains only failures', async () => {
    const { tests } = await diagnose(
      [listed(SHARE, 'passed')],
      recorded('python', 'pytest-long.txt'),
      treeOf({}),
    );
    assert.deepEqual(tests, [listed(SHARE, 'passed')]);
  });

  it('returns the files that it names, after one find and one read', async () => {
    const files = projectFiles('python');
    const tree = treeOf(files);
    const tests = [listed(SHARE), listed('tests/test_unit.py::CartTest::test_passes', 'passed')];
    const { sources } = await diagnose(tests, recorded('python', 'pytest-long.txt'), tree);
    const named = ['shop/cart.py', 'tests/test_cart.py', 'tests/test_unit.py'];
    assert.deepEqual(sources, new Map(named.map((path) => [path, files[path]])));
    assert.deepEqual(tree.calls, ['find', 'read']);
  });

  it('takes the message from the console and the duration from a report', async () => {
    const logs = [...recorded('python', 'ctrf.json'), ...recorded('python', 'pytest-long.txt')];
    const { tests } = await diagnose([listed('tests/test_cart.py::test_total')], logs, treeOf({}));
    assert.match(tests[0].message, /printed by the test$/);
    assert.equal(tests[0].durationMs, 4);
  });

  it("keeps the benchmark's own note, after what the log says", async () => {
    const given = [SHARE, 'other'].map((id) => listed(id, 'failed', { message: 'Exit code 1.' }));
    const { tests } = await diagnose(given, recorded('python', 'pytest-long.txt'), treeOf({}));
    assert.deepEqual(
      tests.map(({ message }) => message),
      ['ZeroDivisionError: division by zero\n\nExit code 1.', 'Exit code 1.'],
    );
  });

  it('keeps paths outside the root absolute, and reads source files only', async () => {
    const message = traceback('/workspace-old/a.py', '../lib/b.py', '/dev/zero', '<string>', './c.py');
    const tree = treeOf({ '/lib/b.py': 'b', '/dev/zero': '' });
    const { tests, sources } = await diagnose([listed('t', 'error', { message })], [], tree);
    assert.deepEqual(places(tests[0]), ['c.py:1', '/lib/b.py:1', '/workspace-old/a.py:1']);
    assert.deepEqual([...sources.keys()], ['/lib/b.py']);
  });

  it('bounds messages, stacks and sources', async () => {
    const message = `${traceback('huge.py', ...Array(1000).fill('deep.py'))}: ${'x'.repeat(100_000)}`;
    const tree = treeOf({ 'huge.py': '#'.repeat(3_000_000), 'deep.py': '' });
    const { tests, sources } = await diagnose([listed('t', 'error', { message })], [], tree);
    assert.equal(tests[0].message.length, 8000);
    assert.deepEqual([tests[0].stack.length, tests[0].stack.at(-1).path], [40, 'huge.py']);
    assert.deepEqual([...sources.keys()], ['deep.py']);
  });

  it('explains 5,000 tests of one name from a log of 20 MB', async () => {
    const paths = Array.from({ length: 5000 }, (_, n) => `tests/part${n}/test_all.py`);
    const noise = `${'a line of output '.repeat(5)}\n`.repeat(47);
    const text = [
      '=== FAILURES ===',
      ...paths.map(
        (path, n) =>
          `___ test_it ___\n${path}:2: in test_it\nE   assert ${n} == -1\n--- Captured stdout call ---\n${noise}`,
      ),
      '=== short test summary info ===',
      ...paths.map((path) => `FAILED ${path}::test_it`),
    ].join('\n');
    const { tests } = await diagnose(
      paths.map((path) => listed(`${path}::test_it`)),
      [{ name: 'log', text }],
      treeOf({}),
    );
    assert.ok(text.length > 20_000_000);
    assert.deepEqual(
      tests.map(({ actual }) => actual),
      paths.map((_, n) => `${n}`),
    );
  });

  it('changes no id or status, and never throws, whatever is cut from or spliced into a log', async () => {
    const texts = ['python', 'rust']
      .flatMap((language) => recorded(language, '.'))
      .concat(recorded('java', 'gradle'))
      .map(({ text }) => text);
    const piece = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.json(),
      fc.constantFrom(...texts),
      fc
        .tuple(fc.constantFrom(...texts), fc.nat(3000), fc.nat(9000))
        .map(([text, from, to]) => text.slice(from, to)),
    );
    const tree = treeOf(projectFiles('python'));
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 4 }), fc.string(), async (pieces, id) => {
      const logs = [pieces.join(''), ...pieces].map((text) => ({ name: 'log', text }));
      const given = [
        ...readOutcomes(logs).map((each) => listed(each.id, each.status)),
        listed(id, 'error', { message: pieces[0] }),
      ];
      const { tests } = await diagnose(given, logs, tree);
      const verdicts = (list) => list.map((each) => [each.id, each.group, each.status]);
      assert.deepEqual(verdicts(tests), verdicts(given));
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
