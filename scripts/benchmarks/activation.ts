// The installed extension's activation in a window with no attempt, as the editor itself times it.
import { join } from 'node:path';
import { activateInNewWindow } from '../../test/rig/activation';
import { packagedVsix, startEditor } from '../../test/rig/editor';
import { atMost, report, sideBySide } from './compare';
import type { Benchmark } from './measure';

const ROUNDS = 5;
const LIMIT_SECONDS = 0.1;

export const activation: Benchmark = async (folder) => {
  const env = { BENCHSIDE_HOME: join(folder, 'home') };
  const editor = await startEditor({ vsix: await packagedVsix(), env });
  /** Each window has an extension host of its own, which loads the code anew. */
  async function ours(): Promise<number> {
    const { page, ms } = await activateInNewWindow(editor);
    await page.close();
    return ms / 1000;
  }
  try {
    const measured = { ...(await sideBySide({ ours }, ROUNDS)), theirs: LIMIT_SECONDS };
    const work = 'Activation in a window with no attempt, loading included';
    return report([atMost(1, { work, comparedWith: 'The limit', ...measured })]);
  } finally {
    await editor.stop();
  }
};
