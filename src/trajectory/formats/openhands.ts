// OpenHands: the events of 0.x, alone or in a line of `output.jsonl`, and those of its SDK.
import type { Row } from '../../model/task';
import { CallList, content, type Format, integer, type Result, row, rows, text } from '../log';

const BOOKKEEPING = /^(system|recall|change_agent_state|condensation(_request)?|null)$/;
const EDITOR_FIELDS = ['command', 'path', 'view_range', 'old_str', 'new_str', 'insert_line', 'file_text'];

export function isOpenHandsRun(record: Row): boolean {
  return (
    'instance_id' in record && ('history' in record || 'test_result' in record) && !('trajectory' in record)
  );
}

export const openHands: Format = {
  name: 'openhands',
  recognises: (record) =>
    isOpenHandsRun(record) ||
    ('source' in record &&
      ('action' in record || 'observation' in record || /Event$/.test(String(record.kind)))),
  read(records) {
    const run = records.find(isOpenHandsRun);
    // Early versions keep each action with its observation, as a pair.
    const events = run ? rows([run.history].flat(2)) : records;
    const list = new CallList();
    events.forEach((event, index) => {
      if ('kind' in event) addSdkEvent(list, event);
      else if ('observation' in event)
        list.answer(event.cause ?? events[index - 1]?.id ?? events[index - 1], resultOf(event));
      else if (event.source === 'agent') addAction(list, event, events[index + 1]);
    });
    const calls = list.finish();
    const prompts = events.filter(({ source }) => source === 'user');
    const prompt = prompts
      .map((event) => content(row(event.args).content ?? row(event.llm_message).content))
      .join('\n');
    const response = events
      .map((event) => row(row(event.tool_call_metadata).model_response))
      .find(({ model }) => model);
    return {
      calls,
      keepsShell: true,
      root: /<uploaded_files>\s*(\/\S+)/.exec(prompt)?.[1],
      model: text(row(row(run?.metadata).llm_config).model ?? response?.model),
      task: text(run?.instance_id),
      patch: text(row(run?.test_result).git_patch ?? run?.git_patch),
    };
  },
};

function addAction(list: CallList, event: Row, next: Row = {}): void {
  const [action, args, at] = [String(event.action), row(event.args), text(event.timestamp)];
  if (BOOKKEEPING.test(action)) return;
  const metadata = row(event.tool_call_metadata);
  const response = row(metadata.model_response);
  const reply = response.id ?? event;
  list.say(reply, text(args.thought), at);
  if (action === 'message' || action === 'finish')
    list.say(reply, text(args.content ?? args.final_thought), at);
  if (action === 'message') return;

  const tool = text(metadata.function_name) ?? action;
  const add = (kind: string, input: Row): void =>
    list.add({ reply, tool, kind, input, at }, event.id ?? event);
  if (action === 'run')
    return add(String(args.is_input) === 'true' ? 'keys' : 'run', { command: args.command });
  if (action === 'read')
    return add('file_editor', { command: 'view', path: args.path, view_range: args.view_range });
  if (action === 'think' || action === 'finish') return add(action, {});
  if (action !== 'edit' && tool !== 'str_replace_editor') return add(action, args);
  // Some versions turn the editor's call into Python, and keep its arguments only in the model's response.
  const asked = rows(row(rows(response.choices)[0]?.message).tool_calls).find(
    ({ id }) => id === metadata.tool_call_id,
  );
  const given: Row = args.command
    ? args
    : { path: row(next.extras).path, ...args, ...row(row(asked?.function).arguments) };
  add('file_editor', Object.fromEntries(EDITOR_FIELDS.map((name) => [name, given[name]])));
}

function resultOf(event: Row): Result {
  const extras = row(event.extras);
  const { exit_code: code = extras.exit_code, working_dir } = row(extras.metadata);
  const isError = /^(error|user_rejected)$/.test(String(event.observation));
  return { output: content(event.content), isError, exitCode: exitCodeOf(code), cwd: text(working_dir) };
}

function addSdkEvent(list: CallList, event: Row): void {
  const [reply, at] = [event.llm_response_id ?? event, text(event.timestamp)];
  if (event.kind === 'ActionEvent') {
    const input = Object.fromEntries(Object.entries(row(event.action)).filter(([name]) => name !== 'kind'));
    const kind = input.is_input === true ? 'keys' : undefined;
    list.say(reply, content(event.thought) || text(event.reasoning_content), at);
    list.add({ reply, tool: text(event.tool_name) ?? 'unknown', kind, input, at }, event.tool_call_id);
  } else if (event.kind === 'MessageEvent') {
    if (event.source === 'agent') list.say(reply, content(row(event.llm_message).content), at);
  } else if ('tool_call_id' in event) {
    const observation = row(event.observation);
    list.answer(event.tool_call_id, {
      output: content(observation.content ?? observation.output ?? event.error),
      isError: observation.is_error === true || event.kind !== 'ObservationEvent',
      exitCode: exitCodeOf(observation.exit_code),
      cwd: text(row(observation.metadata).working_dir),
    });
  }
}

/** -1 says that the command is still running. */
function exitCodeOf(value: unknown): number | undefined {
  return value === -1 ? undefined : integer(value);
}
