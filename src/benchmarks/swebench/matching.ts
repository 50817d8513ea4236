import { groupBy } from '../../model/multimap';
import type { TestGroup } from '../../model/score';
import { before } from './parsers/python-text';
import { passes, type Result } from './parsers/result';

/** What a log says of one expected test. */
interface Match {
  /** The status that the harness goes by. Undefined when it finds none. */
  readonly status?: string;
  /** Every result that could be this test's, those that the harness forgets included. */
  readonly results: readonly Result[];
}

export interface Judged extends Match {
  readonly id: string;
  readonly group: TestGroup;
  /** The official list that it is in. A status that the harness does not know puts it in neither. */
  readonly counts: 'passed' | 'failed' | undefined;
}

/**
 * An exact name wins. An id that was cut inside its parameters otherwise stands for all that start with it,
 * provided that they agree on passing.
 */
export function matcher(results: readonly Result[]): (id: string, by: 'name' | 'prefix') => Match {
  const byName = groupBy(results, ({ name }) => name);
  const namesByFunction = groupBy(byName.keys(), functionOf);
  return (id, by) => {
    const isPrefix = by === 'prefix' && !byName.has(id) && id.split('[').length > id.split(']').length;
    const names = isPrefix
      ? namesByFunction.get(functionOf(id))?.filter((name) => name.startsWith(id))
      : [id];
    const histories = (names ?? []).map((name) => byName.get(name) ?? []);
    const statuses = histories.flatMap((history) => history.at(-1)?.status ?? []);
    return { status: agree(statuses) ? statuses[0] : undefined, results: histories.flat() };
  };
}

export function agree(statuses: readonly string[]): boolean {
  return new Set(statuses.map(passes)).size <= 1;
}

function functionOf(id: string): string {
  return before(id, '[');
}
