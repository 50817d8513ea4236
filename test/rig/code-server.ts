import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { askToSetUp } from './machine';
import { condaPackage, findProgram, run } from './tools';

export interface CodeServerOptions {
  readonly vsix?: string;
  readonly settings?: Record<string, unknown>;
  /** Added to the environment, which the extension host inherits. With `PASSWORD`, the server asks for it. */
  readonly env?: NodeJS.ProcessEnv;
}

export interface CodeServer {
  readonly url: URL;
  stop(): Promise<void>;
}

const QUIET_SETTINGS = {
  'security.workspace.trust.enabled': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  // As on the desktop; in a browser it is on.
  'files.autoSave': 'off',
  'telemetry.telemetryLevel': 'off',
  // Only the DOM renderer leaves terminal text where a test can read it.
  'terminal.integrated.gpuAcceleration': 'off',
};

/** Desktop VS Code and code-server both read their settings from the user data folder. */
export async function writeProfile(profile: string, settings = {}): Promise<string[]> {
  await mkdir(join(profile, 'data/User'), { recursive: true });
  await writeFile(
    join(profile, 'data/User/settings.json'),
    JSON.stringify({ ...QUIET_SETTINGS, ...settings }),
  );
  return ['--user-data-dir', join(profile, 'data'), '--extensions-dir', join(profile, 'extensions')];
}

let command: Promise<string[]> | undefined;

/** The command line of the installed code-server, or else of conda-forge's. */
export function ensureCodeServer(): Promise<string[]> {
  return (command ??= (async () => {
    const installed = findProgram('code-server');
    if (installed) return [installed];
    if (!findProgram('micromamba')) {
      throw new Error(
        'Install code-server (https://coder.com/docs/code-server/install), or micromamba, which is then used to fetch it.',
      );
    }
    await askToSetUp('download code-server from conda-forge');
    const bin = await condaPackage('code-server=4.114.0');
    // The package's launcher takes Node from PATH, and splits arguments at spaces.
    return [join(bin, 'node'), join(bin, '../share/code-server/out/node/entry.js')];
  })());
}

/** code-server on loopback, with a profile that lasts until it stops. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const [program, ...args] = await ensureCodeServer();
  const profile = await mkdtemp(join(tmpdir(), 'benchside-editor-'));
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', VSCODE_IPC_HOOK_CLI: undefined, ...options.env };
  args.push(...(await writeProfile(profile, options.settings)));
  args.push('--config', join(profile, 'config.yaml'), '--disable-telemetry', '--disable-update-check');
  if (options.vsix) await run(program, [...args, '--install-extension', options.vsix], { env });

  args.push('--auth', options.env?.PASSWORD ? 'password' : 'none', '--bind-addr', '127.0.0.1:0');
  args.push('--ignore-last-opened', '--disable-proxy');
  // A process group of its own, so that one signal also ends the extension hosts.
  const server = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = once(server, 'exit');
  const killGroup = () => {
    try {
      process.kill(-server.pid!, 'SIGKILL');
    } catch {
      // The group has already ended.
    }
  };
  process.once('exit', killGroup);

  const url = await new Promise<URL>((resolve, reject) => {
    let log = '';
    const read = (chunk: Buffer) => {
      log = (log + chunk).slice(-8000);
      const address = /listening on (http:\S+)\s/.exec(log)?.[1];
      if (address) resolve(new URL(address));
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    ended.then(() => reject(new Error(`code-server did not start:\n${log}`)), reject);
  });
  return {
    url,
    async stop() {
      process.off('exit', killGroup);
      killGroup();
      await ended;
      await rm(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
