import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { Store } from '../attempt/store';
import { SyncLoop } from '../attempt/sync-loop';
import { WorkContainer } from '../attempt/work-container';
import type { Job } from '../model/job';
import type { ExecOptions, TerminalSize } from '../sandbox/sandbox';
import { ATTEMPT_HELP } from './inputs';
import type { Reporter } from './reporter';

/** As a shell reports a command whose reader has left. */
const EXIT_BROKEN_PIPE = 141;

export function addExecCommand(program: Command, reporter: Reporter): void {
  program
    .command('exec')
    .description("run a command in the attempt's container, at the repository's root")
    .usage('[options] <attempt> -- <command...>')
    .argument('<attempt>', ATTEMPT_HELP)
    .argument('<command...>')
    .option('-i, --stdin', 'pass piped standard input to the command')
    .action(async (reference: string, argv: string[], flags: { stdin?: boolean }) => {
      const { job } = reporter;
      const store = await Store.open();
      const attempt = await store.require(reference);
      const work = await WorkContainer.open(await store.connect(), attempt, undefined, job);
      reporter.aside('');
      const isInteractive = process.stdin.isTTY && process.stdout.isTTY;
      process.exitCode = await (isInteractive
        ? onTerminal(work, argv, job)
        : piped(work, argv, flags.stdin, job));
    });
}

async function piped(
  work: WorkContainer,
  argv: string[],
  readsInput: boolean | undefined,
  job: Job,
): Promise<number> {
  const stdin = readsInput ? await buffer(process.stdin) : undefined;
  const readerLeft = new AbortController();
  process.stdout.once('error', () => readerLeft.abort());
  const options: ExecOptions = {
    stdin,
    discardsOutput: true,
    onOutput: (chunk, stream) => process[stream].write(chunk),
    signal: AbortSignal.any([job.signal, readerLeft.signal]),
  };
  try {
    return (await work.exec(argv, options, job)).exitCode;
  } catch (error) {
    if (!readerLeft.signal.aborted) throw error;
    await work.sync(job);
    return EXIT_BROKEN_PIPE;
  }
}

async function onTerminal(work: WorkContainer, argv: string[], job: Job): Promise<number> {
  const { stdin, stdout } = process;
  const size = (): TerminalSize => ({ columns: stdout.columns, rows: stdout.rows });
  await work.sync(job);
  const terminal = await work.terminal({ size: size(), onOutput: (chunk) => stdout.write(chunk) }, argv);
  const loop = new SyncLoop(async () => (await work.sync(job)).pulled.length > 0);
  stdout.on('resize', () => void terminal.resize(size()).catch(() => undefined));
  job.signal.addEventListener('abort', () => void terminal.close().catch(() => undefined));
  stdin.setRawMode(true).on('data', (chunk: Buffer) => {
    loop.noteActivity();
    terminal.write(chunk);
  });
  const exitCode = await terminal.exitCode.finally(() => {
    stdin.setRawMode(false).pause();
    return loop.stop();
  });
  await work.sync(job);
  return exitCode;
}
