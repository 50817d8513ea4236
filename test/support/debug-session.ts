import assert from 'node:assert/strict';
import { join, relative } from 'node:path';
import { createAttempt } from '../../src/attempt/create';
import { Store } from '../../src/attempt/store';
import { readTask } from '../../src/benchmarks/registry';
import { debugging } from '../../src/debug/run';
import { quietJob } from '../../src/model/job';
import { runQuickly } from '../../src/quick/run';
import { readSuite } from '../../src/quick/suite';
import { cacheFolder } from '../rig/tools';
import { tempFolder } from './folders';

/** Call in a `describe`. Gives an attempt at a task, whose tests can then be debugged. */
export function debuggable(source: () => Promise<object>) {
  const bench = {};
  before(async () => {
    const [store, job] = [await Store.open(tempFolder()), quietJob()];
    const engine = (bench.engine = await store.connect());
    const work = await createAttempt(store, engine, await readTask(await source()), {}, job);
    Object.assign(bench, {
      work,
      attempt: work.attempt,
      suite: await readSuite(work.attempt, undefined, job),
    });
  });
  after(() => bench.engine?.clean([]));
  return bench;
}

/**
 * Debugs some tests as an editor would. Documents are named `mirror:PATH`, `copy:PATH` and `container:PATH`, and
 * `breakpoints` has the lines for each.
 */
export function debugSession(
  { engine, suite },
  entries,
  { breakpoints = {}, filters = ['uncaught'], job = quietJob() } = {},
) {
  const { folder } = suite.attempt;
  const [unread, wake, bound, texts] = [[], [], {}, new Map()];
  let [adapter, seq] = [undefined, 0];

  async function next(isWanted) {
    for (;;) {
      const index = unread.findIndex(isWanted);
      if (index >= 0) return unread.splice(index, 1)[0];
      const ended = finished.then(({ tests }) => assert.fail(`The run ended: ${JSON.stringify(tests)}`));
      await Promise.race([new Promise((resolve) => wake.push(resolve)), ended]);
    }
  }
  async function request(command, args = {}) {
    const own = ++seq;
    adapter.receive({ type: 'request', seq: own, command, arguments: args });
    const { success, message, body } = await next(({ request_seq }) => request_seq === own);
    assert.ok(success, `${command}: ${message}`);
    return body;
  }
  const client = {
    async open(opened) {
      adapter = opened;
      adapter.onMessage = (message) => (unread.push(message), wake.splice(0).forEach((resolve) => resolve()));
      await request('initialize', { adapterID: 'test', pathFormat: 'path', linesStartAt1: true });
      const launched = request('launch');
      launched.catch(() => undefined);
      await next(({ event }) => event === 'initialized');
      for (const [path, lines] of Object.entries(breakpoints)) {
        const args = { source: { path }, breakpoints: lines.map((line) => ({ line })) };
        bound[path] = (await request('setBreakpoints', args)).breakpoints;
      }
      await request('setExceptionBreakpoints', { filters });
      await request('configurationDone');
      await launched;
    },
    addressOf({ side, hostPath, containerPath, path, text }) {
      if (side === 'copy') texts.set(path, text);
      return `${side}:${hostPath ? relative(folder, hostPath) : (containerPath ?? path)}`;
    },
    sourceAt(address) {
      const [side, path] = address.split(':');
      return { side, path, containerPath: path, hostPath: join(folder, path) };
    },
  };
  const invoke = debugging(suite, client, cacheFolder());
  const finished = runQuickly(engine, suite, { entries, invoke }, job).then(({ run }) => run);
  finished.catch(() => undefined);

  let threadId, frameId;
  return {
    ...{ finished, bound, texts, request },
    /** Takes a step, if one is named, and waits for the next stop. */
    async stop(step) {
      if (step) await request(step, { threadId });
      const { body } = await next(({ event }) => event === 'stopped');
      ({ threadId } = body);
      const { stackFrames } = await request('stackTrace', { threadId });
      frameId = stackFrames[0].id;
      const stack = stackFrames.map(({ source, line }) => `${source?.path}:${line}`);
      return { at: `${body.reason} ${stack[0]}`, stack };
    },
    async locals() {
      const [{ variablesReference }] = (await request('scopes', { frameId })).scopes;
      const { variables } = await request('variables', { variablesReference });
      return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
    },
    evaluate: async (expression) =>
      (await request('evaluate', { expression, frameId, context: 'watch' })).result,
    /** Runs to the end, and gives the statuses. */
    async finish() {
      if (threadId)
        adapter.receive({ type: 'request', seq: ++seq, command: 'continue', arguments: { threadId } });
      const stopped = next(({ event }) => event === 'stopped').then(
        ({ body }) => (adapter.stop(), assert.fail(`It stopped again: ${body.reason}`)),
        () => finished,
      );
      return (await stopped).tests.map(({ status }) => status).join(' ');
    },
  };
}
