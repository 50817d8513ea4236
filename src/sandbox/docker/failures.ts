import { BenchError, codeOf, messageOf } from '../../model/errors';

const CONNECTION_CODES = /^(ECONN.*|EPIPE|ENOENT|ETIMEDOUT|E(HOST|NET)UNREACH|ERR_STREAM_PREMATURE_CLOSE)$/;

/** The HTTP status with which the engine refused a request. */
export function statusOf(error: unknown): number | undefined {
  return (error as { statusCode?: number } | undefined)?.statusCode;
}

/** The engine's own words, without the guess at their meaning that dockerode puts before them. */
export function engineMessage(error: unknown): string {
  return messageOf(error)
    .replace(/^\(HTTP code \d+\) .*? - /, '')
    .trim();
}

export function isDisconnection(error: unknown): boolean {
  return CONNECTION_CODES.test(codeOf(error) ?? '');
}

/** For a request whose subject may be gone. */
export function ignoreMissing(error: unknown): undefined {
  if (statusOf(error) === 404) return undefined;
  throw error;
}

export function engineLost(cause?: unknown): BenchError {
  return new BenchError('engine-lost', 'The container engine stopped answering.', {
    remedy: 'Start Docker or Podman again, then retry. Your files are safe in the workspace folder.',
    details: cause ? [messageOf(cause)] : [],
    cause,
  });
}

export function containerLost(): BenchError {
  return new BenchError('container-lost', 'The container stopped or was removed while it was in use.', {
    remedy: 'Retry, which starts it again. If this repeats, check that the engine has enough memory.',
  });
}

/** Makes a `BenchError` of a failed request. `purpose` completes "The engine could not …". */
export function engineFailure(error: unknown, purpose: string): unknown {
  if (isDisconnection(error)) return engineLost(error);
  if (statusOf(error) === undefined) return error;
  return new BenchError('engine-failed', `The engine could not ${purpose}.`, {
    details: [engineMessage(error)],
    remedy: 'Check that the engine is healthy and has disk space left, then retry.',
    cause: error,
  });
}

/** Runs requests whose failure has no more particular explanation. */
export async function asking<T>(purpose: string, requests: () => Promise<T>): Promise<T> {
  try {
    return await requests();
  } catch (error) {
    throw engineFailure(error, purpose);
  }
}
