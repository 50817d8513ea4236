import type { Row } from '../../model/task';
import { CallList, content, type Format, integer, type Result, row, rows, text } from '../log';

const FENCED = /```(?:bash|mswea_bash_command)\s*\n([^]*?)\n```/g;

export const miniSweAgent: Format = {
  name: 'mini-swe-agent',
  recognises: (record) =>
    String(record.trajectory_format).startsWith('mini-swe-agent') ||
    ('mini_version' in row(record.info) && 'messages' in record) ||
    (record.role === 'assistant' && actionsIn(record).length > 0),
  read(records) {
    const run = records.find((record) => 'messages' in record);
    const list = new CallList();
    let waiting: unknown[] = [];
    const messages = run ? rows(run.messages) : records;
    for (const message of messages) {
      const actions =
        message.role === 'assistant' || message.object === 'response' ? actionsIn(message) : undefined;
      if (!actions) {
        const id = message.tool_call_id ?? message.call_id ?? waiting.shift();
        // What a submission prints ends the run, and is never shown to the model.
        const isSubmission =
          message === messages.at(-1) && !content(message.content ?? message.output).includes('returncode');
        if (!isSubmission) list.answer(id, resultIn(message));
        continue;
      }
      const time = row(message.extra).timestamp ?? message.timestamp;
      const at = typeof time === 'number' ? (new Date(time * 1000).toJSON() ?? undefined) : undefined;
      const words = content(message.content);
      list.say(message, actions.length > 0 ? words.replace(FENCED, '') : words, at);
      waiting = actions.map((action) => action.tool_call_id ?? action);
      actions.forEach(({ command }, index) =>
        list.add({ reply: message, tool: 'bash', input: { command }, at }, waiting[index]),
      );
    }
    const info = row(run?.info);
    const config = row(info.config);
    return {
      calls: list.finish(),
      keepsShell: false,
      root: text(row(config.environment).cwd)?.replace(/^\/$/, '') || undefined,
      model: text(row(config.model).model_name),
      task: text(run?.instance_id),
      patch: text(info.submission),
    };
  },
};

function actionsIn(message: Row): Row[] {
  const { actions } = row(message.extra);
  if (Array.isArray(actions)) return rows(actions);
  const calls = rows(message.tool_calls).filter((call) => row(call.function).name === 'bash');
  if (calls.length > 0)
    return calls.map((call) => ({ ...row(row(call.function).arguments), tool_call_id: call.id }));
  // A reply with several blocks is refused, and none of them is run.
  const blocks = [...content(message.content).matchAll(FENCED)];
  return blocks.length === 1 ? blocks.map(([, command]) => ({ command })) : [];
}

function resultIn(message: Row): Result {
  const output = content(message.content ?? message.output);
  const extra = row(message.extra);
  return {
    output,
    exitCode: integer(extra.returncode),
    totalLines: text(extra.raw_output)?.replace(/\n$/, '').split('\n').length,
    isError: /^The last command .*timed out/s.test(output.slice(0, 5000)),
  };
}
