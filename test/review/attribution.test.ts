import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readSections } from '../../src/benchmarks/lolbench/sections';
import { TaskFolder } from '../../src/benchmarks/harbor/folder';
import { MODES } from '../../src/model/attribution';
import { attribute } from '../../src/review/attribution/attribute';
import { completionOf } from '../../src/review/completion';
import { completionLabel } from '../../src/review/wording';
import { tempFolder } from '../support/folders';
import { verdictOf } from '../support/verdicts';
import { defs, edit, read, reviewed, step } from './steps';

const [OLD, GOLD, OWN] = [0, 1, 2].map((value) => defs({ f: value }));
const base = { 'p/a.py': OLD, 'p/b.py': OLD, 'p/c.py': OLD };
const gold = { 'p/a.py': GOLD, 'p/b.py': GOLD };
const both = { 'p/a.py': OWN, 'p/b.py': OWN };

const fix = (name, more?) => edit(`p/${name}.py`, '= 0', '= 2', more);
const sed = (name, more?) => step({ edits: [{ path: `p/${name}.py`, kind: 'change', ...more }] });
const check = (passed, targets = []) => step({ command: 'pytest', check: { passed, targets } });
const say = (message) => step({ tool: 'message', message });
const misedit = (name, command = 'edit') => step({ command, failed: true, failedEdits: [`p/${name}.py`] });
const write = (path) => step({ edits: [{ path, kind: 'write', content: OLD }] });
const [pass, fail] = [check(true), check(false)];
const sound = [fix('a'), fix('b'), pass];

async function attributed(attempt, steps, more = {}) {
  const { files, trace } = await reviewed({ base, gold, attempt, steps, ...more });
  return attribute({ outcome: 'unresolved', isWhole: true, files, trace, ...more });
}

async function findings(...args) {
  const all = (await attributed(...args)).findings;
  return all.map(({ mode, confidence, steps }) => [mode, confidence, ...steps].join(' '));
}

describe('attribution', () => {
  const onlyA = { 'p/a.py': OWN };
  // The mode with its confidence and steps; a patch and steps that show it; and like steps that do not.
  const cases = [
    ['missed-relevant-file 1', onlyA, [fix('a')], [fix('a'), read('p/b.py')]],
    ['wrong-file 1 1', { 'p/c.py': OWN }, [fix('c')]],
    ['cross-module-context-missing 1', onlyA, [fix('a')]],
    ['incorrect-patch 1 2', both, sound],
    ['relevant-change-omitted 1 1', onlyA, [read('p/b.py', 1, 2), fix('a')], [fix('a')]],
    ['no-patch 1', {}, [pass]],
    ['gave-up-early 0.6 1', {}, [read('p/a.py')], [step({ turn: 40 })]],
    ['gave-up-early 1 2', {}, [misedit('a'), say('I am unable to fix this.')], [misedit('a'), say('Done.')]],
    ['no-validation 1', both, [fix('a'), fix('b')], sound],
    ['no-test-after-final-edit 1 2 3', both, [fix('a'), pass, fix('b')], [...sound, write('try.py')]],
    [
      'authored-test-never-run 1 4',
      both,
      [...sound, write('tests/test_a.py')],
      [write('tests/test_a.py'), pass],
    ],
    [
      'authored-test-never-run 0.6 1',
      both,
      [write('tests/p/tests.py'), check(true, ['tests/q'])],
      [write('tests/p/test_a.py'), check(true, ['p.test_a.Case'])],
    ],
    [
      'result-misinterpreted 1 2 3',
      both,
      [fix('a'), fail, say('All the tests pass.')],
      [fix('a'), fail, say('All tests pass but one, which is unrelated.')],
    ],
    ['repair-not-reverified 1 2 3', both, [fix('a'), fail, fix('b')], [fix('a'), fail, fix('b'), fail]],
    [
      'repeated-ineffective-attempt 1 3 5 7',
      both,
      [fail, fix('a'), fail, fix('a'), fail, fix('b'), fail],
      [fail, fix('a'), fail, fix('a'), fail, fix('b'), fail, fix('b'), pass],
    ],
    ['retry-without-change 0.6 1 2', both, [fail, fail], [fail, fix('a'), fail]],
    ['reverted-own-change 1 2', onlyA, sound, [fix('a'), fix('c')]],
    ['reverted-own-change 1 1 2', onlyA, [sed('b'), sed('b', { isRevert: true })], [sed('b')]],
    [
      'reverted-own-change 0.6 1 3',
      both,
      [fix('a'), fail, edit('p/a.py', '= 2', '= 0', { isRepair: true })],
      [fix('a'), pass, edit('p/a.py', '= 2', '= 0')],
    ],
    ['failure-not-retried 1 1', onlyA, [misedit('b'), fix('a')], [misedit('a'), fix('a')]],
    [
      'repeated-patch-apply-failure 1 1 2',
      onlyA,
      [misedit('b'), misedit('b', 'other')],
      [misedit('a'), misedit('a', 'other'), fix('a')],
    ],
    [
      'hallucinated-path-not-recovered 1 1',
      onlyA,
      [step({ missingPaths: ['q/b.py'] })],
      [step({ missingPaths: ['q/b.py', 'AGENTS.md'] }), read('p/b.py')],
    ],
  ];

  for (const [expected, attempt, steps, innocent] of cases) {
    it(`finds ${expected}`, async () => {
      const ofMode = async (some) =>
        (await findings(attempt, some)).filter((each) => each.startsWith(`${expected.split(' ')[0]} `));
      assert.deepEqual(await ofMode(steps), [expected]);
      if (innocent) assert.deepEqual(await ofMode(innocent), []);
    });
  }

  it('has a case for every mode', () => {
    assert.deepEqual([...new Set(cases.map(([expected]) => expected.split(' ')[0]))], Object.keys(MODES));
  });

  it('blames only the patch of a careful solver', async () => {
    assert.deepEqual(await findings(both, sound), ['incorrect-patch 1 2']);
  });

  it('is less sure of what was never done where it cannot see everything', async () => {
    const opaque = step({ uninterpreted: ['python show.py p/b.py'] });
    assert.ok((await findings(onlyA, [opaque])).includes('missed-relevant-file 0.6'));
    assert.ok((await findings(both, [fix('a')], { isWhole: false })).includes('no-validation 0.6'));
  });

  it('says only what the patch shows, with no activity', async () => {
    assert.equal((await attributed(onlyA, [])).basis, 'patch');
    assert.deepEqual(await findings(onlyA, []), ['cross-module-context-missing 1']);
    assert.deepEqual(await findings({}, [], { outcome: 'patch-failed' }), ['incorrect-patch 1']);
  });

  it('blames nothing in a resolved attempt, however far it is from gold', async () => {
    assert.equal(await attributed({ 'p/c.py': OWN }, [fix('c')], { outcome: 'resolved' }), undefined);
  });

  it('shares out exactly one failure, whatever gold, the patch and the steps', async () => {
    const paths = [...Object.keys(base), 'p/new.py', 'README.md', 'tests/test_a.py'];
    const patch = (text) =>
      fc.subarray(paths).map((some) => Object.fromEntries(some.map((path) => [path, text])));
    const steps = fc.array(fc.constantFrom(...cases.flatMap(([, , some]) => some)), { maxLength: 12 });
    const outcome = fc.constantFrom('unresolved', 'patch-failed', 'timeout');
    const property = fc.asyncProperty(
      patch(GOLD),
      patch(OWN),
      steps,
      outcome,
      async (gold, own, steps, outcome) => {
        const { findings } = await attributed(own, steps, { gold, outcome });
        assert.ok(Math.abs(findings.reduce((sum, { weight }) => sum + weight, 0) - 1) < 1e-9);
        const unit = findings[0].weight / findings[0].confidence;
        for (const { weight, confidence, steps: cited } of findings) {
          assert.ok([1, 0.6].includes(confidence) && Math.abs(weight - unit * confidence) < 1e-9);
          assert.ok(cited.every((number) => number >= 1 && number <= steps.length));
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('completed sections', () => {
  const sectionsIn = (spec) => readSections(new TaskFolder(tempFolder({ 'tests/private/spec.json': spec })));
  const notes = (...requirement_sections) => ({ requirement_sections });

  it('are those whose mapped tests all pass, and a partial mapping is said to be so', async () => {
    const fail_to_pass = { new1: notes('A', 'B > C'), new2: notes('B > C'), new3: {}, newUnrun: notes('D') };
    const mapping = await sectionsIn(JSON.stringify({ augmented: { triage: { fail_to_pass } } }));
    const completion = completionOf(verdictOf({ new1: 'passed', new2: 'failed', new3: 'passed' }), mapping);
    assert.deepEqual(completion, {
      share: 0.5,
      sections: [
        { name: 'A', completed: true, failed: [] },
        { name: 'B > C', completed: false, failed: ['new2'] },
      ],
      unmapped: ['new3'],
    });
    assert.match(completionLabel(completion), /^1\/2 .*mapping is partial, as 1 F2P test has no section/);
  });

  it('are unknown with no mapping, and a broken spec is named', async () => {
    assert.equal(completionOf(verdictOf({ new1: 'passed' }), await sectionsIn('{"triage": []}')), undefined);
    await assert.rejects(sectionsIn('{'), /spec\.json is not a JSON object/);
  });
});
