import { appendFileSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import type { Page } from 'playwright-core';
import { eventually } from '../support/eventually';
import { writeProfile } from './code-server';
import { findDesktopApplication } from './desktop';
import { type Editor, startEditor } from './editor';
import { deleteAttempts, openSample } from './sample';
import { CHECKOUT } from './tools';

const DEADLINE_MS = 10 * 60_000;

/** Inside the extension's folder, to get its `vscode` object; as deep as test/editor, for `__dirname`. */
const BUNDLE = join(CHECKOUT, 'out/editor/index.js');

/** Runs test/editor in a window on a new attempt at the sample. Mocha's counts go to `resultFile`. */
export async function runEditorSuite(resultFile: string): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), 'benchside-suite-'));
  const log = join(scratch, 'mocha.log');
  const env = {
    BENCHSIDE_HOME: join(scratch, 'home'),
    BENCHSIDE_TEST_RESULT: resultFile,
    BENCHSIDE_TEST_LOG: log,
  };
  await writeFile(log, '');
  try {
    await bundleForHost(join(CHECKOUT, 'test/editor/index.ts'), BUNDLE);
    const { attempt, workspace } = await openSample(env);
    const hostEnv = { ...env, BENCHSIDE_TEST_ATTEMPT: attempt };
    const desktop = findDesktopApplication();
    console.log(`Editor: ${desktop ?? 'code-server'}`);
    await (desktop
      ? onDesktop(desktop, workspace, hostEnv, scratch)
      : runInCodeServer(BUNDLE, workspace, hostEnv));
  } finally {
    process.stdout.write(await readFile(log, 'utf8'));
    await deleteAttempts(env.BENCHSIDE_HOME);
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function bundleForHost(entry: string, outfile: string): Promise<void> {
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha', 'cpu-features', '*.node'],
    loader: { '.sh': 'text', '.py': 'text', '.wasm': 'file' },
    logLevel: 'error',
  });
}

async function onDesktop(application: string, workspace: string, env: NodeJS.ProcessEnv, profile: string) {
  await runTests({
    vscodeExecutablePath: application,
    extensionDevelopmentPath: CHECKOUT,
    extensionTestsPath: BUNDLE,
    extensionTestsEnv: env,
    launchArgs: [workspace, ...(await writeProfile(profile))],
  });
}

/** Calls the bundle's `run` in the extension host of a new window. `prepare` runs before the page loads. */
export async function runInCodeServer(
  bundle: string,
  workspace: string,
  env: NodeJS.ProcessEnv,
  prepare?: (page: Page) => Promise<unknown>,
): Promise<void> {
  const consoleLog = join(dirname(bundle), 'console.log');
  await writeFile(consoleLog, '');
  const editor = await startEditor({ env });
  const uri = (path: string) => `vscode-remote://${editor.url.host}${encodeURI(path)}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', uri(CHECKOUT)],
    ['extensionTestsPath', uri(bundle)],
  ]);
  let deadline: NodeJS.Timeout | undefined;
  try {
    await rememberWorkspace(editor, workspace);
    const status = await new Promise((resolve, reject) => {
      deadline = setTimeout(() => reject(new Error('The editor suite did not end in time.')), DEADLINE_MS);
      editor
        .open({ workspace, payload }, async (page) => {
          await page.exposeFunction('codeAutomationExit', resolve);
          // The window loads twice only if a test changes its folder, which ends the suite with no status.
          page.once('load', () => page.once('load', () => reject(new Error('A test reloaded the window.'))));
          page.once('close', () => reject(new Error('The window was closed.')));
          page.on('console', (message) => appendFileSync(consoleLog, `${message.text()}\n`));
          await prepare?.(page);
        })
        .catch(reject);
    });
    if (status !== 0)
      throw new Error(`The editor suite ended with status ${status}. See also ${consoleLog}.`);
  } finally {
    clearTimeout(deadline);
    await editor.stop();
  }
}

/** A browser's first load of a workspace file can lose its folders, and the suite cannot survive a reload. */
async function rememberWorkspace(editor: Editor, workspace: string) {
  await eventually(async () => {
    const page = await editor.open({ workspace });
    const file = page.locator('.explorer-folders-view .monaco-list-row').nth(1);
    await file
      .waitFor({ timeout: 15_000 })
      // The page stores what it has learnt a moment later.
      .then(() => page.waitForTimeout(1000))
      .finally(() => page.close());
  });
}
