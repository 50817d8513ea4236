import assert from 'node:assert/strict';
import { FLAWED, GOLD, REPO, sampleRun } from '../review/sample-run';
import { commandLine } from '../support/command';

describe('reviewing a trajectory in a plain folder', () => {
  const { run, json } = commandLine();
  const review = (...more) => [
    'review',
    '--repo',
    REPO,
    '--gold',
    GOLD,
    '--trajectory',
    sampleRun(),
    ...more,
  ];

  it('shows what was read and seen, at which step, and why the patch failed', async () => {
    const { stdout } = await run(review('--verdict', 'unresolved'));
    for (const line of [
      /^read +pantry\/storage\.py +read at step 1\nread +encode_ingredient +read at step 1$/m,
      /^seen +decode_ingredient +seen at step 2$/m,
      /^Inspection recall, files +100% +100% +46\.4–86\.4%$/m,
      /^4 steps of mini-swe-agent\. 1 command could not be interpreted.*\(step 4\)/m,
      /^Step 3 searched Git's history: git log/m,
      /% {2}Editing: relevant change omitted \(high confidence; step 1\)$/m,
    ])
      assert.match(stdout, line);
  });

  it('calls a resolved patch that differs from gold a different fix, and blames nothing', async () => {
    const args = review('--patch', FLAWED, '--verdict', 'resolved');
    const [{ stdout }, { attribution, activity }] = await Promise.all([run(args), json(args)]);
    assert.match(stdout, /^different fix +pantry\/storage\.py/m);
    assert.doesNotMatch(stdout, /miss|omitted|fail/i);
    assert.deepEqual([attribution, activity.lookups.length], [null, 1]);
  });

  it('asks for a patch that the trajectory lacks', async () => {
    const { error } = await json(review('--trajectory', sampleRun({ info: {} })));
    assert.match(error.message, /holds no patch, so --patch is needed/);
  });
});
