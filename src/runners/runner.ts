import type { TestStatus } from '../model/score';

/** A program to run in the task's environment. No shell reads any part of it. */
export interface Command {
  readonly argv: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Relative to the repository, or absolute. */
  readonly cwd?: string;
}

/** What a task says of its tests. Paths are relative to the repository. */
export interface TaskTests {
  /** F2P and P2P, as the task spells them. Empty in a task that lists none. */
  readonly ids: readonly string[];
  /** What the task itself runs, in order, filters such as `cat` included. Empty where that cannot be told. */
  readonly commands: readonly Command[];
  /** The files of the hidden tests, data and helpers included. */
  readonly hiddenPaths: readonly string[];
  /** Every file of the repository as the solver got it, and `hiddenPaths`. */
  readonly paths: readonly string[];
}

export interface ChosenTest {
  /** One of `TaskTests.ids`, or an id in the runner's own spelling. */
  readonly id: string;
  /** The file that defines it, if that was found. */
  readonly path?: string;
  /** The classes or modules around it, then its own name, if it was found by a docstring or a bare name. */
  readonly names?: readonly string[];
}

/** Never empty. */
export interface Selection {
  readonly tests: readonly ChosenTest[];
  /** To be run whole. None of `tests` is in one of them. */
  readonly files: readonly string[];
  /** Files whose line coverage is wanted. The runner then keeps, or turns on, whatever writes a report of it. */
  readonly covered?: readonly string[];
}

/** One test's result. Its id is as the task would list it, or in any spelling that `reports` matches to that. */
export interface Arrival {
  readonly id: string;
  /** What a list may call it instead: the first line of its docstring, or its bare name. */
  readonly alias?: string;
  readonly status: Exclude<TestStatus, 'missing'>;
}

/** Takes each line of stdout and stderr, without colour or line end. Returns the results that the line completes. */
export type OutputReader = (line: string) => readonly Arrival[];

export interface Invocation {
  /** Each runs whether or not the one before it failed. They may run more tests than were chosen. */
  readonly commands: readonly Command[];
  /** Report files, as `find -path` patterns from the repository, such as `./*.xml`. Only those that this run wrote are read. */
  readonly reports?: readonly string[];
}

/**
 * How one test framework is asked for some tests, and how it tells their results. Messages, stacks and lines are
 * read afterwards by `reports`, from the whole output and the report files, as are results that never arrived.
 */
export interface Runner {
  /** As its users write it, such as `go test`. */
  readonly name: string;
  serves(task: TaskTests): boolean;
  /** Keeps the task's own program and flags, where it has them. */
  invocation(task: TaskTests, selection: Selection): Invocation;
  /** A new one for each command, since it may remember earlier lines. */
  reader(task: TaskTests): OutputReader;
}
