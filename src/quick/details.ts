import type { Changes } from '../model/file';
import type { QuickResult } from '../model/quick';
import type { Log } from '../model/score';
import { diagnose, type SourceTree } from '../reports/diagnose';
import { plainLines } from '../reports/text';
import type { Sandbox } from '../sandbox/sandbox';
import { sourceTree } from '../scoring/source-tree';
import { offloaded } from '../threads/offload';
import { type Suite, testedTree } from './suite';

export interface Detailed {
  readonly tests: QuickResult[];
  /** The files that locations and stacks name and the workspace lacks: hidden tests and libraries. */
  readonly sources: ReadonlyMap<string, string>;
}

interface Site {
  readonly suite: Suite;
  readonly changes: Changes;
  readonly sandbox: Sandbox;
  readonly signal: AbortSignal;
}

const LAST_LINES = 15;

export const diagnoseAside = offloaded('diagnose', diagnose);

/** Adds messages, stacks and lines, as for a score. The container is asked only for what the host does not have. */
export async function withDetails(
  results: readonly QuickResult[],
  logs: readonly Log[],
  site: Site,
): Promise<Detailed> {
  const { suite, changes, sandbox, signal } = site;
  const remote = sourceTree(sandbox, suite.attempt.record.root, signal);
  const local = await testedTree(suite, changes);
  const own = new Set<string>();
  const tree: SourceTree = {
    ...local,
    async read(paths) {
      const texts = await local.read(paths);
      for (const path of texts.keys()) if (!suite.hidden.has(path) && !path.startsWith('/')) own.add(path);
      return new Map([...texts, ...(await remote.read(paths.filter((path) => !texts.has(path))))]);
    },
  };

  // The solver's edits move the tests of the workspace, so those are looked for again.
  const isMoved = ({ location }: QuickResult): boolean =>
    location !== undefined && changes.has(location.path) && !suite.hidden.has(location.path);
  const asked = results.map((result) => ({
    ...result,
    group: result.group ?? 'failToPass',
    location: isMoved(result) ? undefined : result.location,
  }));
  const { tests, sources } = await diagnoseAside(signal, asked, logs, suite.plan.apart ? remote : tree);
  const silence = `The runner reported nothing for this test. Its output ends:\n\n${endOf(logs[0]?.text ?? '')}`;
  return {
    tests: tests.map((test, index) => ({
      ...test,
      group: results[index]?.group,
      location: test.location ?? results[index]?.location,
      message: test.message ?? (test.status === 'missing' ? silence : undefined),
    })),
    sources: new Map([...sources].filter(([path]) => !own.has(path))),
  };
}

export function endOf(output: string): string {
  return plainLines(output.slice(-4000)).filter(Boolean).slice(-LAST_LINES).join('\n');
}
