// Codex's rollout files and the events of `codex exec --json`.
import type { Row } from '../../model/task';
import { CallList, content, type Format, integer, type Log, row, text } from '../log';

export const codex: Format = {
  name: 'codex',
  recognises: ({ type }) =>
    /^(session_meta|response_item|thread\.started|item\.completed)$/.test(String(type)),
  read: (records) =>
    records.some(({ type }) => type === 'item.completed') ? readEvents(records) : readRollout(records),
};

function readRollout(records: readonly Row[]): Log {
  const list = new CallList();
  let [root, cwd, model]: (string | undefined)[] = [];
  let reply = 0;
  for (const record of records) {
    const [item, at] = [row(record.payload), text(record.timestamp)];
    if (record.type === 'session_meta' || record.type === 'turn_context') {
      cwd = text(item.cwd) ?? cwd;
      root ??= cwd;
      model ??= text(item.model);
    }
    // Events repeat what the items say.
    if (record.type !== 'response_item') continue;
    const type = String(item.type);
    if (type.endsWith('_output')) {
      list.answer(item.call_id, { output: content(item.output) || content(row(item.output).content) });
      reply++;
    } else if (type.endsWith('_call')) {
      const tool = text(item.name) ?? type.replace(/_call$/, '');
      const input = type === 'custom_tool_call' ? { input: item.input } : row(item.arguments ?? item.action);
      list.add({ reply, tool, input, at, cwd }, item.call_id);
    } else if (type === 'reasoning') list.say(reply, content(item.summary), at);
    else if (item.role === 'assistant') list.say(reply, content(item.content), at);
    else reply++;
  }
  return { calls: list.finish(), keepsShell: false, root, model };
}

/** The events do not tell the model's replies apart, so each call is a turn. */
function readEvents(records: readonly Row[]): Log {
  const list = new CallList();
  let reply = 0;
  for (const record of records.filter(({ type }) => type === 'item.completed')) {
    const { id, type, item_type, aggregated_output, exit_code, status, ...input } = row(record.item);
    const tool = text(type ?? item_type) ?? 'unknown';
    if (/^(agent_message|assistant_message|reasoning)$/.test(tool)) list.say(reply, text(input.text));
    else if (tool !== 'error') {
      const isError = status === 'failed' || status === 'declined';
      const result = { output: text(aggregated_output) ?? '', exitCode: integer(exit_code), isError };
      list.add({ reply: reply++, tool, input, result }, id);
    }
  }
  return { calls: list.finish(), keepsShell: false };
}
