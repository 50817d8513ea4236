export interface ErrorAdvice {
  /** What the user can do next, as a sentence. */
  readonly remedy: string;
  readonly details?: readonly string[];
  readonly cause?: unknown;
}

/** A failure that a user can act on. `code` is kebab-case, and part of the command's JSON contract. */
export class BenchError extends Error {
  override readonly name = 'BenchError';
  readonly remedy: string;
  readonly details: readonly string[];

  constructor(
    readonly code: string,
    message: string,
    advice: ErrorAdvice,
  ) {
    super(message, { cause: advice.cause });
    this.remedy = advice.remedy;
    this.details = advice.details ?? [];
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`, or of a `BenchError`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** Gives any failure a cause and a remedy, for the one place in each front end that reports it. */
export function explain(error: unknown): BenchError {
  if (error instanceof BenchError) return error;
  if (error instanceof Error && error.name === 'AbortError') {
    return new BenchError('cancelled', 'Cancelled.', { remedy: 'Run it again when you are ready.' });
  }
  const remedy = DISK_REMEDIES[codeOf(error) ?? ''];
  return new BenchError(remedy ? 'file-system' : 'unexpected', messageOf(error), {
    remedy:
      remedy ?? 'Check the set-up with `benchside doctor`; if that finds nothing, report this as a bug.',
    cause: error,
  });
}

const DISK_REMEDIES: Record<string, string> = {
  ENOSPC: 'Free some disk space, or point BENCHSIDE_HOME at a larger disk.',
  EACCES: 'Give your user access to that path.',
  EROFS: 'Point BENCHSIDE_HOME at a writable folder.',
};
