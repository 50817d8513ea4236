/** Something the user should know that changes no result. `code` is kebab-case. */
export interface Warning {
  readonly code: string;
  readonly message: string;
}

/** How long work reports to whoever started it, and how they stop it. */
export interface Job {
  /** On abort, work cleans up and rejects with `signal.reason`. */
  readonly signal: AbortSignal;
  /** Names the current step, in a few words. `fraction` runs from 0 to 1 within that step. */
  progress(message: string, fraction?: number): void;
  /** Live output of builds and tests. */
  output(text: string): void;
  warn(warning: Warning): void;
}

/** A job that reports nowhere and is never cancelled, but for the parts given. */
export function quietJob(parts: Partial<Job> = {}): Job {
  const ignore = (): void => undefined;
  return { signal: new AbortController().signal, progress: ignore, output: ignore, warn: ignore, ...parts };
}

/** A job that also adds its warnings to a list. */
export function keepingWarnings(job: Job, warnings: Warning[]): Job {
  const warn = (warning: Warning): void => {
    warnings.push(warning);
    job.warn(warning);
  };
  return { ...job, warn };
}
