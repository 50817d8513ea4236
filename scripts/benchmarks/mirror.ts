// Opening and saving, in a generated repository of 50,000 files.
import assert from 'node:assert/strict';
import { appendFile, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { coalesce } from '../../src/attempt/coalesce';
import { captureSubmission } from '../../src/attempt/submission';
import type { WorkContainer } from '../../src/attempt/work-container';
import { git } from '../../src/patch/git';
import { run } from '../../test/rig/tools';
import { atMost, report, type Row, sideBySide, timed } from './compare';
import { count, job, loopOf, withStore } from './large-attempt';
import { ensureRepository, LARGE, ROOT, sourcePath } from './large-repository';
import type { Benchmark } from './measure';

const OPEN_ROUNDS = 3;
const SAVE_ROUNDS = 21;

export const mirror: Benchmark = (folder) =>
  withStore(folder, async (open) => {
    await ensureRepository(LARGE);
    let work!: WorkContainer;
    const ours = async () => {
      const seconds = await timed(async () => (work = await open(LARGE)));
      await assertCommitted(work.attempt.folder);
      return seconds;
    };
    const opening = atMost(1.5, {
      work: `Open, image present, ${count(LARGE)} and 2.4 million lines`,
      comparedWith: 'Copying them out, plus one Git commit',
      ...(await sideBySide({ ours, theirs: () => copyAndCommit(folder) }, OPEN_ROUNDS)),
    });
    const problems = report([opening, await saveRow(work)]);
    await describeCapture(work);
    return problems;
  });

/** Only the source files are copied: not the image's own Git repository. */
async function copyAndCommit(parent: string): Promise<number> {
  const cwd = await mkdtemp(join(parent, 'copy-'));
  const container = (await run('docker', ['create', LARGE.image, 'true'])).trim();
  try {
    const seconds = await timed(async () => {
      await run('docker', ['cp', `${container}:${ROOT}/src`, cwd]);
      await git(['init', '--quiet'], { cwd });
      await git(['add', '--all'], { cwd });
      const settings = ['user.name=t', 'user.email=t@example.invalid', 'gc.auto=0', 'maintenance.auto=false'];
      await git([...settings.flatMap((each) => ['-c', each]), 'commit', '--quiet', '-m', 'base'], { cwd });
    });
    await assertCommitted(cwd);
    return seconds;
  } finally {
    await run('docker', ['rm', container]);
  }
}

async function assertCommitted(cwd: string): Promise<void> {
  const committed = String(await git(['ls-tree', '-r', 'HEAD'], { cwd })).trimEnd();
  assert.equal(committed.split('\n').length, LARGE.files);
  assert.equal(String(await git(['status', '--porcelain'], { cwd })), '');
}

/** With polling under way, and the patch captured after each save, as in the editor. */
async function saveRow(work: WorkContainer): Promise<Row> {
  const { attempt, sandbox } = work;
  const loop = loopOf(work);
  const capture = coalesce(async () => void (await captureSubmission(attempt)), 50);
  let saves = 0;
  const ours = async () => {
    const path = sourcePath((++saves * 2003) % LARGE.files);
    const file = join(attempt.folder, path);
    await appendFile(file, `SAVES = ${saves}\n`);
    const [seconds] = await Promise.all([timed(() => loop.push(path)), capture()]);
    const { stdout } = await sandbox.exec(['cat', `${ROOT}/${path}`]);
    assert.deepEqual(stdout, await readFile(file));
    return seconds;
  };
  const theirs = () => timed(() => run('docker', ['exec', sandbox.id, 'true']));
  try {
    await loop.now();
    return atMost(2, {
      work: `Save to visible in the container, ${count(LARGE)}`,
      comparedWith: 'One `docker exec`',
      ...(await sideBySide({ ours, theirs }, SAVE_ROUNDS)),
    });
  } finally {
    await loop.stop();
  }
}

async function describeCapture(work: WorkContainer): Promise<void> {
  const stalls = monitorEventLoopDelay();
  stalls.enable();
  let saves = 0;
  const capture = async () => {
    await writeFile(join(work.attempt.folder, sourcePath(0)), `SAVES = ${++saves}\n`);
    return timed(async () =>
      assert.ok((await captureSubmission(work.attempt)).patch.includes(`= ${saves}\n`)),
    );
  };
  const sync = () => timed(async () => assert.deepEqual((await work.sync(job)).pushed, [sourcePath(0)]));
  const seconds = await sideBySide({ capture, sync }, 5);
  const ms = (value: number) => `${Math.round(value)} ms`;
  console.log(
    `\nCapturing the patch takes ${ms(seconds.capture * 1000)}, and a full sync ${ms(seconds.sync * 1000)}. ` +
      `The longest that they held the event loop was ${ms(stalls.max / 1e6)}.`,
  );
}
