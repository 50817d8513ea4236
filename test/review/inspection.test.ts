import assert from 'node:assert/strict';
import { inspect } from '../../src/review/inspection';
import { recallCurve } from '../../src/review/measures';
import { defs, edit, read, reviewed, step } from './steps';

describe('inspection', () => {
  const base = {
    'a.py': defs({ f: 0, g: 0, h: 0, i: 0 }),
    'b.py': defs({ f: 0 }),
    'c.py': defs({ f: 0 }),
    'other.py': defs({ f: 0, g: 0, h: 0 }),
    'tests/test_a.py': defs({ t: 0 }),
  };
  const gold = {
    'a.py': defs({ f: 1, g: 1, h: 1, i: 1, j: 1, k: 1 }),
    'b.py': defs({ f: 1 }),
    'c.py': defs({ f: 1 }),
  };
  const attempt = { 'a.py': defs({ f: 2, g: 0, h: 0, i: 0, j: 2 }) };
  const steps = [
    step({ seen: [{ path: '/r/b.py' }, { path: '/r/a.py', line: 8 }] }),
    read('/r/a.py', 4, 4),
    read('/r/other.py', 1, 4),
    read('/r/tests/test_a.py', 1, 3),
    edit('/r/a.py', 'f_result = 0', 'f_result = 2'),
    edit('/r/a.py', 'return i_result\n', `return i_result\n${defs({ j: 2 })}`),
    step({ edits: [{ path: '/r/scratch.py', kind: 'write', content: defs({ x: 0 }) }] }),
  ];
  const standings = (items) =>
    items.map(({ path, name, start, status, step }) =>
      [start ?? name ?? path, status, step].join(' ').trim(),
    );

  it('gives each file, function and hunk of gold its status and first step', async () => {
    const { review } = await reviewed({ base, gold, attempt, steps });
    const inA = (items) => standings(items.filter(({ path }) => path === 'a.py'));
    assert.deepEqual(standings(review.files), ['a.py modified 2', 'b.py seen 1', 'c.py missed']);
    assert.deepEqual(inA(review.functions), [
      ...['f modified 5', 'g read 2', 'h seen 1', 'i missed'],
      ...['j modified 6', 'k missed'],
    ]);
    assert.deepEqual(inA(review.hunks).slice(0, 4), ['2 modified 5', '5 missed', '8 seen 1', '11 missed']);
  });

  it('measures what was read or edited, of source files that exist', async () => {
    const { review } = await reviewed({ base, gold, attempt, steps });
    assert.deepEqual(review.metrics.inspection, {
      file: { recall: 1 / 3, precision: 1 / 2 },
      function: { recall: 2 / 6, precision: 2 / 4 },
    });
    assert.deepEqual(review.metricsIncludingAdded.inspection.function, { recall: 3 / 8, precision: 3 / 5 });
  });

  it('draws recall after each step', async () => {
    const { files } = await reviewed({ base, gold, attempt, steps });
    const curve = recallCurve(files, steps.length, 'all');
    assert.deepEqual(curve.file, [0, ...Array(6).fill(1 / 3)]);
    assert.deepEqual(
      curve.function.map((recall) => recall * 8),
      [0, 1, 1, 1, 2, 3, 3],
    );
  });

  it('takes an edit for a read even if no step shows it', async () => {
    const { review, files } = await reviewed({ base, gold, attempt, steps: [step(), step()] });
    assert.deepEqual(review.metrics.inspection.file, { recall: 1 / 3, precision: 1 });
    assert.deepEqual(recallCurve(files, 2, 'existing').file, [0, 1 / 3]);
  });

  it('is null with no activity, also for marks that had some', async () => {
    const { review } = await inspect((await reviewed({ base, gold, attempt, steps })).files);
    assert.deepEqual(review, (await reviewed({ base, gold, attempt })).review);
    assert.equal(review.metrics.inspection, null);
    assert.deepEqual(standings(review.files), ['a.py modified', 'b.py missed', 'c.py missed']);
  });
});
