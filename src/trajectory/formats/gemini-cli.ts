// Gemini CLI's session files, whole or line by line, and its `stream-json` output.
import type { Row } from '../../model/task';
import { CallList, content, type Format, type Log, row, rows, text } from '../log';

export const geminiCli: Format = {
  name: 'gemini-cli',
  recognises: (record) =>
    (record.type === 'init' && 'session_id' in record) ||
    ('sessionId' in record && 'projectHash' in record) ||
    [record, ...rows(record.messages)].some(({ type }) => type === 'gemini'),
  read: (records) =>
    records.some(({ type }) => type === 'init') ? readStream(records) : readSession(records),
};

function readSession(records: readonly Row[]): Log {
  // A message is written again as it grows. What a rewind takes back was still done, and so stays.
  const messages = new Map<unknown, Row>();
  for (const record of records) {
    for (const message of [record, ...rows(record.messages ?? row(record.$set).messages)])
      if (message.type === 'gemini') messages.set(message.id ?? message, message);
  }
  const list = new CallList();
  for (const reply of messages.values()) {
    const at = text(reply.timestamp);
    for (const thought of rows(reply.thoughts)) list.say(reply, text(thought.description), at);
    list.say(reply, content(reply.content), at);
    for (const call of rows(reply.toolCalls)) {
      const parts = rows(call.result);
      const response = row(row(parts[0]?.functionResponse).response);
      const output = [text(response.output ?? response.error), content(parts)].filter(Boolean).join('\n');
      const result = { output, isError: call.status !== 'success' };
      list.add({ reply, tool: text(call.name) ?? 'unknown', input: row(call.args), at, result });
    }
  }
  return { calls: list.finish(), keepsShell: false, model: text([...messages.values()][0]?.model) };
}

function readStream(records: readonly Row[]): Log {
  const list = new CallList();
  let reply = 0;
  let words = '';
  for (const record of records) {
    const at = text(record.timestamp);
    if (record.type === 'message' && record.role === 'assistant') {
      words += content(record.content);
      continue;
    }
    list.say(reply, words, at);
    words = '';
    if (record.type === 'tool_use')
      list.add(
        { reply, tool: text(record.tool_name) ?? 'unknown', input: row(record.parameters), at },
        record.tool_id,
      );
    else reply++;
    if (record.type !== 'tool_result') continue;
    const output = text(record.output ?? row(record.error).message) ?? '';
    list.answer(record.tool_id, { output, isError: record.status !== 'success' });
  }
  list.say(reply, words);
  return {
    calls: list.finish(),
    keepsShell: false,
    model: text(records.find(({ type }) => type === 'init')?.model),
  };
}
