import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { gradeLog } from '../../src/benchmarks/swebench/grade';
import { PARSERS } from '../../src/benchmarks/swebench/parsers/names';
import { universalNewlines } from '../../src/benchmarks/swebench/parsers/python-text';
import { readRow } from '../../src/benchmarks/swebench/task';
import { expectedIds, hostileLog } from '../benchmarks/swebench/hostile-logs';
import { row } from '../benchmarks/swebench/rows';
import { python312, run } from '../rig/tools';
import { tempFolder } from '../support/folders';

/** Django's parser has more rules than the others together. */
const logsFor = (parser) => (parser === 'parse_log_django' ? 20_000 : 2000);

const casesOf = (parser, seed) =>
  fc.sample(
    fc.record({
      log: hostileLog(parser),
      row: fc
        .record({
          FAIL_TO_PASS: expectedIds,
          PASS_TO_PASS: expectedIds,
          eval_type: fc.constantFrom('pass_and_fail', 'pass_and_fail', 'pass_and_fail', 'fail_only'),
        })
        .map((columns) => row({ ...columns, log_parser: parser })),
    }),
    { seed, numRuns: logsFor(parser) },
  );

async function examineOfficially(cases) {
  const python = join(await python312(['swebench==5.0.2']), 'python');
  const folder = tempFolder({ 'input.json': JSON.stringify(cases) });
  const isolation = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-current-user'];
  await run('unshare', [...isolation, python, '-P', join(__dirname, 'swebench-parsers.py'), folder], {
    cwd: folder,
    env: { ...process.env, PYTHONUTF8: '1', HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_TELEMETRY: '1' },
  });
  return JSON.parse(readFileSync(join(folder, 'output.json'), 'utf8'));
}

describe("SWE-bench's grading beside its official package", function () {
  this.timeout(30 * 60_000);
  let official, cases;

  before(async () => {
    cases = [...PARSERS.keys()].flatMap(casesOf);
    official = await examineOfficially(cases);
  });

  const answered = (parser) =>
    cases.flatMap((each, index) =>
      each.row.log_parser === parser ? [{ ...each, ...official.answers[index] }] : [],
    );

  it('knows every Python parser by every name', () => {
    assert.deepEqual([...PARSERS.keys()].toSorted(), official.parsers.toSorted());
  });

  for (const [name, parser] of PARSERS) {
    it(`finds the same statuses, in the same order, as ${name}`, () => {
      for (const { log, statuses } of answered(name)) {
        const { results, fatalLine } = parser(universalNewlines(log));
        const found = fatalLine ? null : [...new Map(results.map(({ name, status }) => [name, status]))];
        assert.deepEqual({ log, statuses: found }, { log, statuses });
      }
    });

    it(`gives the same verdicts and lists with ${name}`, () => {
      const outcomes = new Set();
      for (const { log, row, report } of answered(name)) {
        const { resolved, outcome, failToPass, passToPass } = gradeLog(readRow(row), log);
        const isGraded = outcome === 'resolved' || outcome === 'unresolved';
        const lists = (group) => {
          const { success = [], failure = [] } = report?.tests_status?.[group] ?? {};
          return { passed: success, failed: failure };
        };
        assert.deepEqual(
          { log, row, resolved, isGraded, failToPass, passToPass },
          {
            log,
            row,
            resolved: report?.resolved ?? false,
            isGraded: report?.patch_successfully_applied ?? false,
            failToPass: lists('FAIL_TO_PASS'),
            passToPass: lists('PASS_TO_PASS'),
          },
        );
        outcomes.add(outcome);
      }
      for (const outcome of ['resolved', 'unresolved', 'no-results', 'timeout'])
        assert.ok(outcomes.has(outcome), `No generated log was ${outcome}.`);
    });
  }
});
