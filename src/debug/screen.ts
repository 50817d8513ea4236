import { posix } from 'node:path';
import { inert } from '../language/gate';
import { isRow } from '../model/json';
import type { Row } from '../model/task';
import { type Message, objectOf, objectsOf } from './protocol';

/** The editor's name for each of these files of the container. */
export type Addresses = (paths: readonly string[]) => Promise<(string | undefined)[]>;

/** All that the debugger may tell the editor unasked. It may start no terminal and no other session. */
const EVENTS = new Set(['initialized', 'stopped', 'continued', 'thread', 'output', 'breakpoint']);

/** The editor would open a path of the host, or a link. */
const FORBIDDEN_FIELDS = new Set(['source', 'sources', 'url', 'urlLabel']);

const CAPABILITIES = {
  exceptionBreakpointFilters: [
    { filter: 'uncaught', label: 'Test Failures', description: 'Stop where a test fails', default: true },
    {
      filter: 'raised',
      label: 'Raised Exceptions',
      description: 'Stop wherever one is raised',
      default: false,
    },
  ],
  supportsTerminateRequest: false,
  supportsTerminateDebuggee: false,
  supportTerminateDebuggee: false,
  supportsRestartRequest: false,
  supportsModulesRequest: false,
};

/** What the editor gets of a message from the debugger, which runs in an untrusted container. */
export async function screen(message: Message, addresses: Addresses): Promise<Message | undefined> {
  const safe = disarmed(message, message.success === false) as Message;
  const body = objectOf(safe.body);
  if (message.type === 'event')
    return EVENTS.has(message.event as string) &&
      body.category !== 'telemetry' &&
      body.category !== 'important'
      ? safe
      : undefined;
  if (message.type !== 'response') return undefined;
  switch (message.command) {
    case 'initialize':
      return { ...safe, body: { ...body, ...CAPABILITIES } };
    case 'attach':
      return { ...safe, command: 'launch' };
    case 'stackTrace':
      return {
        ...safe,
        body: { ...body, stackFrames: await placed(objectOf(message.body).stackFrames, addresses) },
      };
    case 'variables': {
      // pytest keeps the parts of an assertion in these.
      const variables = objectsOf(body.variables).filter(({ name }) => !String(name).startsWith('@py'));
      return { ...safe, body: { ...body, variables } };
    }
    default:
      return safe;
  }
}

async function placed(stack: unknown, addresses: Addresses): Promise<Row[]> {
  const frames = objectsOf(stack);
  const sources = frames.map(({ source }) => objectOf(source));
  const found = await addresses(sources.map(({ path }) => String(path)));
  return frames.map((frame, index) => {
    const { path, sourceReference } = sources[index] ?? {};
    const name = posix.basename(String(path));
    // Code that was compiled from a string has no file, and the debugger is asked for its text.
    const hasFile = !sourceReference && !name.startsWith('<');
    const source = hasFile
      ? { name, path: found[index] }
      : { name, sourceReference: Number(sourceReference) };
    return { ...(disarmed(frame, false) as Row), ...((hasFile || Boolean(sourceReference)) && { source }) };
  });
}

/** The text of an error is shown in a notification, whose links can run commands. */
function disarmed(value: unknown, isError: boolean): unknown {
  if (typeof value === 'string') return isError ? inert(value) : value;
  if (Array.isArray(value)) return value.map((item) => disarmed(item, isError));
  if (!isRow(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      // An error's `variables` are put into its text, where they could complete a link.
      .filter(([key]) => !FORBIDDEN_FIELDS.has(key) && !(isError && key === 'variables'))
      .map(([key, field]) => [key, disarmed(field, isError)]),
  );
}
