import { addAbortSignal, type Readable } from 'node:stream';

/** One line of a pull's or a build's report. */
export interface EngineEvent {
  readonly id?: string;
  readonly status?: string;
  readonly progressDetail?: { readonly current?: number; readonly total?: number };
  readonly stream?: string;
  readonly error?: string;
  readonly errorDetail?: { readonly message?: string };
}

/** A failure that the engine reported inside a response that had begun well. */
export class ReportedFailure extends Error {}

/** Throws at the first event that is an error, which dockerode's own reader takes for progress. */
export async function* readEvents(
  response: NodeJS.ReadableStream,
  signal: AbortSignal,
): AsyncGenerator<EngineEvent> {
  let rest = '';
  for await (const text of addAbortSignal(signal, response as Readable).setEncoding('utf8')) {
    const lines = (rest + String(text)).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) if (line.trim()) yield parseEvent(line);
  }
  if (rest.trim()) yield parseEvent(rest);
}

function parseEvent(line: string): EngineEvent {
  const event = JSON.parse(line) as EngineEvent;
  const failure = event.errorDetail?.message || event.error;
  if (failure) throw new ReportedFailure(failure);
  return event;
}
