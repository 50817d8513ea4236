// What `benchside review --repo` calls, on a patch of 5,500 changed lines and on one of 55,000.
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CLI } from '../../test/rig/sample';
import { run } from '../../test/rig/tools';
import { atMost, report, type Row, type Side, sideBySide, timed } from './compare';
import type { Benchmark } from './measure';
import { writeReviewable } from './patches';

const LINES = 5500;
const ROUNDS = 3;

/** The whole command, so that no round finds the grammar loaded or a file parsed. */
async function reviewer(folder: string, lines: number, files: number): Promise<Side> {
  const { repository, gold, patch, functions, missed } = await writeReviewable(folder, lines, files);
  const [goldFile, patchFile] = [`${folder}.gold`, `${folder}.patch`];
  await Promise.all([writeFile(goldFile, gold), writeFile(patchFile, patch)]);
  const args = [CLI, 'review', '--repo', repository, '--gold', goldFile, '--patch', patchFile, '--json'];
  return async () => {
    let printed = '';
    const seconds = await timed(async () => (printed = await run(process.execPath, args)));
    const statuses = JSON.parse(printed).functions.map(({ status }) => status);
    assert.deepEqual(
      [statuses.length, statuses.filter((each) => each === 'missed').length],
      [functions, missed],
    );
    return seconds;
  };
}

export const review: Benchmark = async (folder) => {
  const rows: Row[] = [];
  for (const [shape, files, moreFiles] of [
    ['50 files', 50, 500],
    ['one file', 1, 1],
  ] as const) {
    const sides = {
      small: await reviewer(join(folder, `small-${files}`), LINES, files),
      large: await reviewer(join(folder, `large-${files}`), 10 * LINES, moreFiles),
    };
    const { small, large } = await sideBySide(sides, ROUNDS);
    const work = `Review of a 5,500-line patch to ${shape}`;
    rows.push(
      atMost(1, { work, ours: small, comparedWith: 'One second', theirs: 1 }),
      atMost(12, {
        work: 'Review of ten times that',
        ours: large,
        comparedWith: 'The row above',
        theirs: small,
      }),
    );
  }
  return report(rows);
};
