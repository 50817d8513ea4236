/** A `fetch` that gives up on a server that is silent for too long, before its answer or in the middle of it. */
export function impatientFetch(patienceMs: number, cancel: AbortSignal): typeof fetch {
  return async (input, init) => {
    const silence = new AbortController();
    const giveUp = (): void => silence.abort(new Error(`Nothing came for ${patienceMs / 1000} s.`));
    const timer = setTimeout(giveUp, patienceMs).unref();
    const response = await fetch(input, { ...init, signal: AbortSignal.any([cancel, silence.signal]) });
    if (!response.ok) return response;
    const watch = new TransformStream({
      transform(chunk, controller) {
        timer.refresh();
        controller.enqueue(chunk);
      },
      flush: () => clearTimeout(timer),
    });
    const watched = new Response(response.body?.pipeThrough(watch), response);
    return Object.defineProperty(watched, 'url', { value: response.url });
  };
}
