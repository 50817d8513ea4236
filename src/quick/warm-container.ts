import { StringDecoder } from 'node:string_decoder';
import type { Attempt } from '../attempt/attempt';
import { readJson, writeJson } from '../attempt/json-file';
import { isLocked, withLock } from '../attempt/lock';
import { ContainerSide } from '../attempt/mirror/container-side';
import { provision } from '../attempt/provision';
import { inEnvironment } from '../attempt/shell';
import { warmOwner, warmRecord } from '../attempt/warm';
import { BenchError } from '../model/errors';
import type { Changes } from '../model/file';
import type { Job } from '../model/job';
import type { Overrides } from '../model/task';
import type { Command } from '../runners/runner';
import { writeFiles } from '../sandbox/files';
import type { Engine, Sandbox } from '../sandbox/sandbox';
import buildScript from './build.sh';
import { type Overlay, overlayOf, overwrite, writesFor } from './follow';
import { amongTests } from './platform';
import type { Suite } from './suite';
import { Transcript } from './transcript';

/** `flawed`: it ran to its end, but a step failed. `stopped`: it did not, and no test may run. */
export type BuildState = 'done' | 'flawed' | 'stopped' | 'due';

interface WarmRecord {
  readonly container: string;
  /** `uid:gid` of its user. */
  readonly owner: string;
  readonly overlay: Overlay;
  readonly build: BuildState;
  /** It has built other changes than the attempt's, such as gold's. */
  readonly hasBuiltOthers?: boolean;
  /** Found set, it means that its user was killed, and so left its tests running. */
  readonly isInUse?: boolean;
}

/** As build.sh reports them. */
const BUILD_STATES: Readonly<Record<number, BuildState>> = { 200: 'done', 201: 'flawed' };

/** As each attempt's last run left it: with shells waiting, which answer sooner than the engine can start one. */
const lastUsed = new WeakMap<Attempt, Sandbox>();

/** An attempt's second container, which holds the hidden tests and is kept between runs. Nothing is ever copied back. */
export class WarmContainer {
  private constructor(
    private readonly suite: Suite,
    readonly sandbox: Sandbox,
    private record: WarmRecord,
    private readonly job: Job,
  ) {}

  /** Finds or makes the container, and lends it to `work` while no one else, in any process, has it. */
  static async use<T>(
    engine: Engine,
    suite: Suite,
    { overrides, job }: { readonly overrides?: Overrides; readonly job: Job },
    work: (warm: WarmContainer) => Promise<T>,
  ): Promise<T> {
    const file = warmRecord(suite.attempt.paths);
    if (await isLocked(file)) job.progress('Waiting for another quick run, or a debug session');
    const open = async (): Promise<WarmContainer> => {
      // The record only saves work, so a damaged one costs a new container and no more.
      const record = await readJson<WarmRecord>(file).catch(() => undefined);
      const sandbox =
        record?.container && !record.isInUse ? await engine.resume(record.container) : undefined;
      if (!record || !sandbox) return WarmContainer.start(engine, suite, overrides, job);
      const known = lastUsed.get(suite.attempt);
      return new WarmContainer(suite, known?.id === sandbox.id ? known : sandbox, record, job);
    };
    const lend = async (warm: WarmContainer): Promise<T> => {
      lastUsed.set(suite.attempt, warm.sandbox);
      await writeJson(file, { ...warm.record, isInUse: true });
      // The attempt may have been deleted meanwhile, which must not hide why the work ended.
      return work(warm).finally(() =>
        writeJson(file, { ...warm.record, isInUse: false }).catch(() => undefined),
      );
    };
    return withLock(file, async () => lend(await open()), job.signal);
  }

  private static async start(
    engine: Engine,
    suite: Suite,
    given: Overrides | undefined,
    job: Job,
  ): Promise<WarmContainer> {
    const { attempt, task, plan } = suite;
    const { cpus, memoryMb, gpus } = { ...attempt.record.overrides, ...given };
    const options = {
      attempt: warmOwner(attempt.id),
      overrides: { cpus, memoryMb, gpus },
      prepare: plan.apart?.prepare,
    };
    await engine.discard(options.attempt);
    const { sandbox, manifest } = await provision(
      engine,
      { ...task, environment: plan.environment },
      options,
      job,
    );
    try {
      if (plan.outsideFiles) await writeFiles(sandbox, plan.outsideFiles);
      const record = { container: sandbox.id, owner: manifest.owner, overlay: [], build: 'due' } as const;
      await writeJson(warmRecord(attempt.paths), record);
      return new WarmContainer(suite, sandbox, record, job);
    } catch (error) {
      await sandbox.remove().catch(() => undefined);
      throw error;
    }
  }

  /** Makes the files those of the baseline with these changes, under the hidden tests. It sends only what differs. */
  async follow(changes: Changes): Promise<void> {
    const { attempt, plan, hidden } = this.suite;
    const { sandbox, record } = this;
    const wanted = new Map([...changes, ...hidden]);
    const writes = await writesFor(record.overlay, wanted, attempt.baseline);
    if (writes.length === 0) return;

    const isOutdated = writes.some(({ path }) => plan.build?.follows(path));
    this.note({
      overlay: [...new Map([...record.overlay, ...writes.map(({ path }) => [path, 'unknown'] as const)])],
      build: isOutdated ? 'due' : record.build,
    });
    const root = plan.apart?.solverRoot ?? attempt.record.root;
    const side = new ContainerSide({ sandbox, root, owner: record.owner, unsubmitted: [] }, this.job.signal);
    const [blocked] = await overwrite(side, writes);
    if (blocked === undefined) return this.note({ overlay: overlayOf(wanted) });

    await sandbox.remove();
    throw new BenchError(
      'path-blocked',
      `${blocked} cannot be put in place for the tests: a file, folder or link is in its way.`,
      {
        remedy:
          'Run again, which uses a new container. If that fails too, remove what your patch has put on that path.',
      },
    );
  }

  /** A step has failed, and so may have left in place what it made of other changes than the attempt's. */
  get mayRunOthers(): boolean {
    return this.record.build === 'flawed' && this.record.hasBuiltOthers === true;
  }

  /** Takes the task's steps between the patch and the tests, unless no change has called for them since. */
  async build(isOwn: boolean): Promise<{ readonly state: BuildState; readonly output: string }> {
    const { build } = this.suite.plan;
    const { build: state } = this.record;
    if (!build || state === 'done' || state === 'flawed')
      return { state: build ? state : 'done', output: '' };
    this.job.progress('Building');
    if (!isOwn) this.note({ hasBuiltOthers: true });
    const transcript = new Transcript();
    const exitCode = await this.exec(
      inEnvironment(['bash', '-c', buildScript]),
      transcript,
      Buffer.from(build.script),
    );
    this.note({ build: BUILD_STATES[exitCode] ?? 'stopped' });
    return { state: this.record.build, output: transcript.end() };
  }

  /** Runs a command in the tests' environment. Returns its exit status. */
  run(command: Command, transcript: Transcript): Promise<number> {
    return this.exec(amongTests(command), transcript);
  }

  private async exec(argv: readonly string[], transcript: Transcript, stdin?: Buffer): Promise<number> {
    const decoder = new StringDecoder();
    const { exitCode } = await this.sandbox.exec(argv, {
      cwd: this.suite.attempt.record.root,
      stdin,
      signal: this.job.signal,
      discardsOutput: true,
      onOutput: (chunk) => {
        const text = decoder.write(chunk);
        this.job.output(text);
        transcript.write(text);
      },
    });
    return exitCode;
  }

  /** It is written when the use ends. Should that never happen, the container is not used again. */
  private note(change: Partial<WarmRecord>): void {
    this.record = { ...this.record, ...change };
  }
}
