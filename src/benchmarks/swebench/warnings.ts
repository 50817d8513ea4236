import type { Warning } from '../../model/job';
import { clip } from '../../reports/text';
import type { Refusal } from './log';
import { agree, type Judged } from './matching';

const MOST_LISTED = 3;
const ITEM_CHARS = 600;

export function refusalWarning({ outcome, reason }: Refusal): Warning {
  return { code: outcome, message: `The official harness does not grade this log: ${reason}.` };
}

export function testPatchWarnings(errors: readonly string[]): Warning[] {
  return about(errors, 'test-patch-failed', 'The hidden tests could not be put in place');
}

/** Where the official lists say less, or other, than the log does. */
export function gradingWarnings(judged: readonly Judged[]): Warning[] {
  const ids = (tests: readonly Judged[]): string[] => tests.map(({ id }) => id);
  return [
    ...about(
      judged.flatMap(collision),
      'test-names-collide',
      'Results that disagree count as one test, because the official lists give them one name',
    ),
    ...about(
      ids(judged.filter(({ group, status }) => group === 'failToPass' && status === 'XFAIL')),
      'xfail-counted',
      'These F2P tests count as successes, but ended as expected failures and never passed',
    ),
    ...about(
      judged.filter(({ counts }) => !counts).map(({ id, status }) => `${id} (${status})`),
      'tests-not-counted',
      'These tests count neither for nor against the patch, because the harness misreads their status',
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

function about(items: readonly string[], code: string, statement: string): Warning[] {
  const distinct = [...new Set(items)];
  if (distinct.length === 0) return [];
  const shown = distinct.slice(0, MOST_LISTED).map((item) => clip(item, ITEM_CHARS));
  const more = distinct.length - shown.length;
  return [{ code, message: `${statement}: ${shown.join('; ')}${more > 0 ? ` and ${more} more` : ''}.` }];
}
