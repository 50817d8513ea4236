import type { Completion } from '../model/attribution';
import { append } from '../model/multimap';
import type { Verdict } from '../model/score';

/** `mapping` gives the sections of each test. Undefined if it has none of the verdict's tests. */
export function completionOf(
  { failToPass }: Verdict,
  mapping: ReadonlyMap<string, readonly string[]>,
): Completion | undefined {
  const ran = new Set([...failToPass.passed, ...failToPass.failed]);
  const tests = new Map<string, string[]>();
  for (const [id, names] of mapping) if (ran.has(id)) for (const name of names) append(tests, name, id);
  if (tests.size === 0) return undefined;

  const failures = new Set(failToPass.failed);
  const sections = [...tests].map(([name, ids]) => {
    const failed = ids.filter((id) => failures.has(id));
    return { name, completed: failed.length === 0, failed };
  });
  return {
    share: sections.filter(({ completed }) => completed).length / sections.length,
    sections,
    unmapped: [...ran].filter((id) => !mapping.has(id)),
  };
}
