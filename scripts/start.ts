// npm start: scores the sample's flawed patch, shows what it missed, and opens it in an editor.
import { randomBytes } from 'node:crypto';
import { startCodeServer } from '../test/rig/code-server';
import { findDesktopLauncher } from '../test/rig/desktop';
import type { PrivateEngine } from '../test/rig/engine';
import { dockerAt, ensureSampleBase } from '../test/rig/images';
import { CLI, openSample } from '../test/rig/sample';
import { cacheFolder, CHECKOUT, run } from '../test/rig/tools';
import { packagedVsix } from '../test/rig/vsix';
import { provideEngine } from './engine';
import { exit, heading, interruption, node, printFailure } from './terminal';

const hasTerminal = process.stdin.isTTY && process.stdout.isTTY;

/** What must be stopped before the script ends, in order. */
const running: { stop(): Promise<unknown> }[] = [];

async function benchside(command: string, attempt: string, expectedStatus: number): Promise<void> {
  heading(`benchside ${command} ${attempt}`);
  const status = await node([CLI, command, attempt]);
  if (status !== expectedStatus) throw new Error(`\`benchside ${command}\` ended with status ${status}.`);
}

async function openOnDesktop(launcher: string, workspace: string): Promise<void> {
  const argv = [launcher, '--new-window', `--extensionDevelopmentPath=${CHECKOUT}`, workspace];
  // On Windows the launcher is a batch file, which only a shell runs.
  if (process.platform === 'win32') await run(argv.map((part) => `"${part}"`).join(' '), [], { shell: true });
  else await run(launcher, argv.slice(1));
  console.log(`Opened in ${launcher}`);
}

async function openInCodeServer(workspace: string): Promise<void> {
  // Any user of this machine can reach loopback, and the editor is as good as a shell.
  const password = randomBytes(9).toString('base64url');
  const server = await startCodeServer({ vsix: await packagedVsix(), env: { PASSWORD: password } });
  running.unshift(server);
  console.log(`Open      ${server.url}?${new URLSearchParams({ workspace })}\nPassword  ${password}`);
}

async function openEditor(workspace: string, engine: PrivateEngine | undefined): Promise<void> {
  heading('editor');
  const launcher = findDesktopLauncher();
  await (launcher ? openOnDesktop(launcher, workspace) : openInCodeServer(workspace));
  if (engine) {
    console.log(`\nTo use the private engine from another terminal:\n  export DOCKER_HOST=${engine.host}`);
    console.log(`Its images and containers stay in ${cacheFolder('engine')} for the next start.`);
  }
  if (running.length === 0) return;
  const services = [!launcher && 'code-server', engine && 'the engine'].filter(Boolean).join(' and ');
  console.log(`\nLeave this running while you work. Ctrl+C stops ${services}.`);
  await interruption;
}

async function demonstrate(): Promise<void> {
  if ((await node(['esbuild.mjs'])) !== 0) throw new Error('The build failed.');
  const engine = await provideEngine(cacheFolder('engine'));
  if (engine) running.unshift(engine);
  await ensureSampleBase();

  heading('benchside open sample --patch media/sample/flawed.patch');
  const { attempt, folder, container, workspace } = await openSample();
  if (!hasTerminal) running.unshift({ stop: () => dockerAt().getContainer(container).stop({ t: 0 }) });
  console.log(`Attempt ${attempt}, mirrored in ${folder}`);
  // The patch is meant to fail, which `score` reports as status 1.
  await benchside('score', attempt, 1);
  await benchside('review', attempt, 0);

  if (hasTerminal) await openEditor(workspace, engine);
  else console.log('\nRun `npm start` in a terminal to see this in the editor.');
}

async function main(): Promise<number> {
  try {
    await Promise.race([demonstrate(), interruption]);
    return 0;
  } catch (error) {
    printFailure(error);
    return 1;
  } finally {
    for (const service of running) await service.stop().catch(printFailure);
  }
}

void main().then(exit);
