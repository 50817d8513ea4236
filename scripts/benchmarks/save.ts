// From the save event of a continuous run to its results, in a real editor. It needs BENCHSIDE_TEST_DATA.
import { publishedRow } from '../../test/tasks/swebench-published';
import { provideEngine } from '../engine';
import { atMost, report } from './compare';
import type { Order } from './host/save';
import { type Benchmark, median } from './measure';
import { withAttempt } from './window';

const ORDER: Order = {
  path: 'sympy/core/_print_helpers.py',
  argv: [
    '/opt/miniconda3/envs/testbed/bin/python',
    'bin/test',
    '-C',
    '--verbose',
    'sympy/core/tests/test_basic.py',
  ],
  success: 'tests finished: 23 passed',
  rounds: 7,
};

export const saveToResult: Benchmark = async (folder) => {
  const engine = await provideEngine();
  try {
    const { ours, bare } = await withAttempt(folder, await publishedRow('sympy__sympy-20590'), ({ play }) =>
      play<Record<'ours' | 'bare', number[]>>('save', ORDER),
    );
    return report([
      atMost(1.3, {
        work: 'Save event to inline result, the sympy test file',
        comparedWith: 'The bare runner in a warm container',
        ours: median(ours),
        theirs: median(bare),
      }),
    ]);
  } finally {
    await engine?.stop();
  }
};
