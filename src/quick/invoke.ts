import { collectLogs } from '../benchmarks/harbor/logs';
import { BenchError } from '../model/errors';
import type { Job } from '../model/job';
import type { Log } from '../model/score';
import { commandLine } from '../runners/command';
import type { Arrival, Command, Selection } from '../runners/runner';
import { endOf } from './details';
import { requireRunner, type Suite } from './suite';
import { Transcript } from './transcript';
import type { WarmContainer } from './warm-container';

export interface Order {
  readonly suite: Suite;
  readonly selection: Selection;
  readonly onArrival: (arrival: Arrival) => void;
  /** What runs in place of each of the runner's commands. */
  readonly adapt?: (command: Command) => Command;
}

export interface Invoked {
  /** Each command's output, and then the reports that they wrote. */
  readonly logs: readonly Log[];
  /** The highest of the commands'. */
  readonly exitCode: number;
}

const RUN_MARKER = '/opt/.benchside/state/run';
const NOT_STARTED = [126, 127];

/** Runs the runner's commands for a selection. */
export async function invoke(
  warm: WarmContainer,
  { suite, selection, onArrival, adapt = (command) => command }: Order,
  job: Job,
): Promise<Invoked> {
  const { facts } = suite;
  const { root } = suite.attempt.record;
  const runner = requireRunner(suite);
  const { commands, reports = [] } = runner.invocation(facts, selection);
  job.progress('Running the tests');
  if (reports.length > 0) await warm.run({ argv: ['touch', RUN_MARKER] }, new Transcript());
  const logs: Log[] = [];
  let highest = 0;
  for (const command of commands) {
    job.output(`$ ${commandLine(command).slice(0, 500)}\n`);
    const read = runner.reader(facts);
    const transcript = new Transcript((line) => read(line).forEach(onArrival));
    const exitCode = await warm.run(adapt(command), transcript);
    const text = transcript.end();
    if (NOT_STARTED.includes(exitCode) && text.length < 500) {
      throw new BenchError(
        'runner-missing',
        `${command.argv[0]} could not be started in the task's container.`,
        {
          details: [endOf(text)],
          remedy: 'Check that your patch has not removed it. Otherwise, score the attempt instead.',
        },
      );
    }
    highest = Math.max(highest, exitCode);
    logs.push({ name: `output-${logs.length + 1}.txt`, text });
  }
  if (reports.length === 0) return { logs, exitCode: highest };
  const patterns = reports.flatMap((pattern) => ['-o', '-path', pattern.replace(/^\./, () => root)]).slice(1);
  const find = [root, '(', ...patterns, ')', '-newer', RUN_MARKER];
  logs.push(...(await collectLogs(warm.sandbox, { folder: root, find }, job.signal)));
  return { logs, exitCode: highest };
}
