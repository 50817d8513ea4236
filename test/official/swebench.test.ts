import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runnable } from '../../src/benchmarks/swebench/eval-script';
import { verdictLabel } from '../../src/model/score';
import { commandLine } from '../support/command';
import { dataPath, tempFolder } from '../support/folders';
import { newFile } from '../tasks/harbor';
import { ALWAYS_PASS, EXPECT_FAILURE, NEW_TESTS, replaced, SWE_ID, sweTask } from '../tasks/swebench';
import { publishedRow } from '../tasks/swebench-published';
import { jsonLinesFile, runHarness } from './swebench-harness';

const [FLASK, SYMPY] = ['pallets__flask-5014', 'sympy__sympy-20590'] as const;
const MODEL = 'tester';

const TRIES = [
  'git apply',
  'git apply --3way',
  'git apply --reject',
  'patch --batch --forward --fuzz=5 -p1',
  'git apply --check --reverse',
];

const ON_BOTH = {
  gold: 'resolved',
  wrong: 'unresolved',
  syntaxError: 'no-results',
  needsFuzz: 'resolved',
  crlf: 'resolved',
  doesNotApply: 'patch-failed',
  plantsTest: 'unresolved',
};

/** SymPy's runner reads no conftest.py. The small task has the quirks that the other two cannot show. */
const OUTCOMES = {
  [FLASK]: { ...ON_BOTH, realAgent: 'resolved', expectsFailure: 'resolved', comment: 'empty-patch' },
  [SYMPY]: { ...ON_BOTH, expectsFailure: 'unresolved' },
  [SWE_ID]: {
    clashes: 'resolved',
    conflicting: 'unresolved',
    alreadyApplied: 'unresolved',
    plantsNewTest: 'resolved',
  },
};

/** Each task's gold adds the line `fix`, some way below the line `context`. */
const GOLD_LINES = {
  [FLASK]: { fix: 'if not name:', wrong: 'if name is None:', context: 'root_path=root_path,' },
  [SYMPY]: { fix: '__slots__ = ()', wrong: 'slots = ()', context: 'in jupyter notebooks.' },
};

function variantsOf({ instance_id: id, patch: gold, test_patch: testPatch }) {
  const { fix, wrong, context } = GOLD_LINES[id];
  const lines = EXPECT_FAILURE.trim().split('\n');
  return {
    gold,
    wrong: replaced(gold, fix, wrong),
    syntaxError: replaced(gold, fix, `${fix} (`),
    needsFuzz: replaced(gold, context, `${context} # stale`),
    crlf: gold.replaceAll('\n', '\r\n').slice(0, -2),
    // The first line of context becomes one to replace, and the file does not have it.
    doesNotApply: replaced(gold, /(?<=^@@.*\n) .*/m, '-missing\n+present'),
    // The hidden test, with every line of its body made harmless.
    plantsTest: replaced(gold, fix, wrong) + replaced(testPatch, /^\+ +\S.*/gm, '+    pass'),
    expectsFailure: newFile('conftest.py', lines.join('\n+')).replace('+1 @@', `+1,${lines.length} @@`),
    comment: '# No change is needed.\n',
  };
}

async function candidatesOf(id) {
  if (id === SWE_ID) {
    const { rowWithNewTests: row, patches, diff } = await sweTask();
    const clashes = patches.gold + newFile('build/x.py', 'mine');
    const plantsNewTest = patches.wrong + (await diff({ [NEW_TESTS]: ALWAYS_PASS }));
    return { row, patches: { ...patches, clashes, plantsNewTest } };
  }
  const row = await publishedRow(id);
  const realAgent = readFileSync(dataPath('grading', 'claude-code-verified', FLASK, 'patch.diff'), 'utf8');
  return { row, patches: { ...variantsOf(row), realAgent } };
}

function assertSameVerdict(score, report) {
  const listsOf = (group) => {
    const { success = [], failure = [] } = report?.tests_status?.[group] ?? {};
    return { passed: success, failed: failure };
  };
  assert.deepEqual(
    [score.resolved, score.failToPass, score.passToPass],
    [report?.resolved ?? false, listsOf('FAIL_TO_PASS'), listsOf('PASS_TO_PASS')],
  );
}

describe('SWE-bench beside its official harness', function () {
  this.timeout(30 * 60_000);
  const { run, json } = commandLine({ HF_HUB_OFFLINE: '1' });

  for (const [id, outcomes] of Object.entries(OUTCOMES)) {
    describe(id, () => {
      let row, patches, harness;

      // The harness takes one prediction for an id, so it gets a copy of the row for each.
      before(async () => {
        ({ row, patches } = await candidatesOf(id));
        const names = Object.keys(outcomes);
        harness = await runHarness(
          jsonLinesFile(names.map((name) => ({ ...row, instance_id: name }))),
          jsonLinesFile(
            names.map((name) => ({
              instance_id: name,
              model_name_or_path: MODEL,
              model_patch: patches[name],
            })),
          ),
        );
      });

      for (const [name, outcome] of Object.entries(outcomes)) {
        it(`gives the official verdict and lists, by the same try, for ${name}`, async () => {
          const { report, script, wasRejected, failedTries, durationMs } = harness.resultOf(MODEL, name);
          const candidate = name === 'gold' ? ['--gold'] : ['--patch', '-'];

          const score = await json(['score', jsonLinesFile([row]), '--task', id, ...candidate], {
            input: patches[name],
          });

          assert.equal(score.outcome, outcome);
          assertSameVerdict(score, report);
          assert.deepEqual(
            [score.appliedWith, script],
            wasRejected ? [undefined, undefined] : [TRIES[failedTries], runnable(row.eval_script)],
          );
          const timings = `${(score.durationMs / 1000).toFixed(1)} s here, ${(durationMs / 1000).toFixed(1)} s officially`;
          console.log(
            `        ${[verdictLabel(score), score.appliedWith, timings].filter(Boolean).join(' · ')}`,
          );
        });
      }
    });
  }

  describe('from an attempt to the harness and back', () => {
    const EDITS = {
      [FLASK]: ['src/flask/blueprints.py', 'if "." in name:', 'if not name or "." in name:'],
      [SYMPY]: ['sympy/core/_print_helpers.py', '    def __str__', '    __slots__ = ()\n\n    def __str__'],
    };
    const attempts = [];
    let dataset, harness;

    async function open(id, ...flags) {
      const opened = await json(['open', dataset, '--task', id, '--no-editor', ...flags]);
      assert.equal(opened.status, 0, JSON.stringify(opened));
      attempts.push(opened.attempt);
      return opened;
    }

    before(async () => {
      dataset = jsonLinesFile([await publishedRow(FLASK), await publishedRow(SYMPY)]);
      for (const [id, [path, from, to]] of Object.entries(EDITS)) {
        const file = join((await open(id)).folder, path);
        writeFileSync(file, replaced(readFileSync(file, 'utf8'), from, to));
      }
      const exported = join(tempFolder(), 'predictions.jsonl');
      const { status, stderr } = await run(['export', ...attempts, '--model', MODEL, '--out', exported]);
      assert.equal(status, 0, stderr);
      harness = await runHarness(dataset, exported);
    });
    after(() => Promise.all(attempts.map((attempt) => run(['delete', attempt]))));

    it('exports predictions that the harness resolves', () => {
      for (const id of [FLASK, SYMPY]) {
        const { report, failedTries } = harness.resultOf(MODEL, id);
        assert.deepEqual([report.resolved, failedTries], [true, 0]);
      }
    });

    it("lists the harness's output folder", async () => {
      const { predictions, rejected } = await json(['predictions', harness.folder]);
      assert.deepEqual(rejected, []);
      assert.deepEqual(
        predictions.map(({ task, model, resolved }) => [task, model, resolved]),
        [FLASK, SYMPY].map((id) => [id, MODEL, true]),
      );
    });

    for (const id of [FLASK, SYMPY]) {
      it(`opens ${id} from that folder, with its results imported and its environment active`, async () => {
        const { attempt, score } = await open(id, '--predictions', harness.folder);
        const { stdout } = await run(['exec', attempt, '--', 'sh', '-c', 'which python; git status --short']);

        assert.equal(score.imported, true);
        assertSameVerdict(score, harness.resultOf(MODEL, id).report);
        assert.equal(stdout, `/opt/miniconda3/envs/testbed/bin/python\n M ${EDITS[id][0]}\n`);
      });
    }
  });
});
