import { once } from 'node:events';
import { BenchError } from '../model/errors';
import type { Job } from '../model/job';
import { endOf } from '../quick/details';
import { amongTests, platformOfTests } from '../quick/platform';
import type { Suite } from '../quick/suite';
import { textFile, writeFiles } from '../sandbox/files';
import { ROOT_USER, type Sandbox } from '../sandbox/sandbox';
import { TOOLS_FOLDER } from '../tools/folder';
import { provideTool } from '../tools/provide';
import { Adapter, type Client } from './adapter';
import debuggee from './debuggee.py' with { type: 'text' };
import { DEBUGPY } from './debugpy';
import type { Launch } from './launch';
import { Sources } from './sources';

export interface Site {
  readonly suite: Suite;
  readonly sandbox: Sandbox;
  readonly client: Client;
  readonly cacheFolder: string;
  /** A test at whose first line to stop, if there is no breakpoint. */
  readonly entryFunction?: string;
}

const DEBUGGEE = `${TOOLS_FOLDER}/debuggee.py`;

/** Output shows while the tests are paused, and breakpoints bind in the modules that Python 3.11 began to freeze. */
const FLAGS = ['-u', '-X', 'frozen_modules=off'];

const redirected = (redirection: string, argv: readonly string[]): string[] => [
  'sh',
  '-c',
  `exec "$@" ${redirection}`,
  'benchside',
  ...argv,
];

/** Runs one process of a runner in a debug session, and returns its exit status. Nothing of either outlives it. */
export async function debugProcess(
  launch: Launch,
  site: Site,
  onOutput: (text: string) => void,
  job: Job,
): Promise<number> {
  const { suite, sandbox, client } = site;
  const { python, folder } = await provideDebugger(launch, site, job);
  const sources = await Sources.find(suite, sandbox, python, job.signal);
  const cwd = suite.attempt.record.root;
  const among = (argv: readonly string[]): string[] => amongTests({ ...launch, argv });

  let complaints = '';
  // The adapter's stderr is carried past `among`, which would put it in the midst of the protocol.
  const argv = redirected('4>&2', among(redirected('2>&4', [...python, `${folder}/debugpy/adapter`])));
  const onStderr = (chunk: Buffer): void => void (complaints = (complaints + chunk.toString()).slice(-4000));
  const server = await sandbox.spawn(argv, { cwd, onStderr });
  const children = [server];
  const adapter = new Adapter(server, sources, client, site.entryFunction);
  try {
    const signal = AbortSignal.any([job.signal, adapter.stopped]);
    signal.throwIfAborted();
    const interruption = Promise.race([
      once(signal, 'abort').then(() => Promise.reject(signal.reason as Error)),
      adapter.relay().then(async () => {
        if ((await server.exitCode) !== 0 || children.length === 1) throw debuggerDied(complaints);
        // It leaves a moment before the tests' process does.
        return new Promise<never>(() => undefined);
      }),
    ]);
    job.progress('Running the tests');
    const opened = client.open(adapter).then(() => adapter.port);
    // A client may take the session for open only once the tests have connected.
    const port = await Promise.race([adapter.port, opened, interruption]);

    const { wrapper, isManaged, flags, framework, target, args } = launch;
    const command = [
      ...(isManaged ? [] : wrapper),
      ...python,
      ...flags,
      ...FLAGS,
      DEBUGGEE,
      folder,
      String(port),
    ];
    const tests = await sandbox.spawn(
      among(redirected('</dev/null', [...command, framework, ...target, ...args])),
      { cwd },
    );
    children.push(tests);
    const follow = async (): Promise<number> => {
      for await (const text of tests.stdout.setEncoding('utf8') as AsyncIterable<string>) {
        adapter.print(text);
        onOutput(text);
      }
      return tests.exitCode;
    };
    return await Promise.race([follow(), interruption]);
  } finally {
    // The tests go first, since they would run on without their debugger.
    for (const child of children.reverse()) await child.close();
    adapter.end();
  }
}

/** `python` starts the tests' interpreter, and `folder` holds a debugpy that runs on it. */
async function provideDebugger(
  launch: Launch,
  { suite, sandbox, cacheFolder }: Site,
  job: Job,
): Promise<{ readonly python: readonly string[]; readonly folder: string }> {
  const { env, cwd, wrapper, isManaged, program } = launch;
  const probed = isManaged ? { wrapper, argv: ['python'] } : { argv: [program] };
  const platform = await platformOfTests(sandbox, suite, { env, cwd, ...probed }, job.signal);
  const folder = await provideTool(DEBUGPY, { sandbox, platform }, cacheFolder, job);
  // Unless the tests' user may keep its bytecode, debugpy is compiled twice for every session.
  const open = ['find', folder, '-type', 'd', '-exec', 'chmod', '777', '{}', '+'];
  await Promise.all([
    sandbox.exec(open, { user: ROOT_USER, cwd: '/', signal: job.signal }),
    writeFiles(sandbox, [[DEBUGGEE, textFile(debuggee)]]),
  ]);
  return { python: isManaged ? [...wrapper, 'python'] : [platform.python?.executable ?? program], folder };
}

function debuggerDied(complaints: string): BenchError {
  return new BenchError('debugger-failed', 'The debugger ended before the tests did.', {
    details: endOf(complaints).split('\n').filter(Boolean),
    remedy: 'Debug again. If it fails again, use a quick run, which needs no debugger.',
  });
}
