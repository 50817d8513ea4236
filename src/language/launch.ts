import { inEnvironment } from '../attempt/shell';
import type { WorkContainer } from '../attempt/work-container';
import type { Job } from '../model/job';
import type { Child, ExecResult } from '../sandbox/sandbox';
import { makeScratchFolder, SCRATCH_FOLDER } from '../tools/folder';
import { findPlatform } from '../tools/platform';
import { provideTool } from '../tools/provide';
import { PathMap } from './path-map';
import type { Server, Settings } from './servers';

const PROBE_TIMEOUT_MS = 60_000;

/** Keeps a server's caches out of the user's home and /tmp, where a verifier could see them. */
const CONFINEMENT = [
  `XDG_CACHE_HOME=${SCRATCH_FOLDER}`,
  `TMPDIR=${SCRATCH_FOLDER}`,
  'PYTHONDONTWRITEBYTECODE=1',
];

export interface Launched {
  readonly child: Child;
  readonly paths: PathMap;
  readonly settings: Settings;
}

/** Starts a server in the task's environment. Its stderr is the job's output. Undefined if the image lacks it. */
export async function launchServer(
  server: Server,
  { attempt, sandbox }: WorkContainer,
  cacheFolder: string,
  job: Job,
): Promise<Launched | undefined> {
  const { signal } = job;
  const cwd = attempt.record.root;
  const confined = (argv: readonly string[]): string[] => inEnvironment(['env', ...CONFINEMENT, ...argv]);
  const run = (argv: readonly string[]): Promise<ExecResult> =>
    sandbox.exec(confined(argv), { cwd, signal, timeoutMs: PROBE_TIMEOUT_MS });

  const [probe, platform, realRoot] = await Promise.all([
    server.probe && run(server.probe),
    findPlatform(run),
    // Servers name files by their real paths.
    run(['sh', '-c', 'pwd -P']),
    makeScratchFolder(sandbox, signal),
  ]);
  if (probe && probe.exitCode !== 0) return undefined;

  const [program = '', ...args] = server.command;
  const folder = server.tool && (await provideTool(server.tool, { sandbox, platform }, cacheFolder, job));
  signal.throwIfAborted();
  const child = await sandbox.spawn(confined([folder ? `${folder}/${program}` : program, ...args]), {
    cwd,
    onStderr: (chunk) => job.output(chunk.toString()),
  });
  const root = /^\/.*/.exec(realRoot.stdout.toString())?.[0] ?? cwd;
  return { child, paths: new PathMap(root, attempt.folder), settings: server.settings?.(platform) ?? {} };
}
