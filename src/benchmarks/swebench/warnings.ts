import type { Warning } from '../../model/job';
import { warningAbout } from '../warnings';
import type { Refusal } from './log';
import { agree, type Judged } from './matching';

/** Test ids and Git's errors may hold commas. */
const SEPARATOR = '; ';

export function refusalWarning({ outcome, reason }: Refusal): Warning {
  return { code: outcome, message: `The official harness does not grade this log: ${reason}.` };
}

export function testPatchWarnings(errors: readonly string[]): Warning[] {
  return warningAbout(errors, 'test-patch-failed', 'The hidden tests could not be put in place', SEPARATOR);
}

/** Where the official lists say less, or other, than the log does. */
export function gradingWarnings(judged: readonly Judged[]): Warning[] {
  const ids = (tests: readonly Judged[]): string[] => tests.map(({ id }) => id);
  return [
    ...warningAbout(
      judged.flatMap(collision),
      'test-names-collide',
      'Results that disagree count as one test, because the official lists give them one name',
      SEPARATOR,
    ),
    ...warningAbout(
      ids(judged.filter(({ group, status }) => group === 'failToPass' && status === 'XFAIL')),
      'xfail-counted',
      'These F2P tests count as successes, but ended as expected failures and never passed',
      SEPARATOR,
    ),
    ...warningAbout(
      judged.filter(({ counts }) => !counts).map(({ id, status }) => `${id} (${status})`),
      'tests-not-counted',
      'These tests count neither for nor against the patch, because the harness misreads their status',
      SEPARATOR,
    ),
  ];
}

/** A test that passes and then fails in its tear-down has two results, but hides nothing. */
function collision({ id, results, counts }: Judged): string[] {
  if (agree(results.map(({ status }) => status))) return [];
  const named = results.map((result) => ({ ...result, id: result.id ?? result.name }));
  if (counts === 'failed' && new Set(named.map((result) => result.id)).size === 1) return [];
  const oneOfEachStatus = new Map(named.map((result) => [result.status, `${result.status} ${result.id}`]));
  return [`${id} (${[...oneOfEachStatus.values()].join(', ')})`];
}
