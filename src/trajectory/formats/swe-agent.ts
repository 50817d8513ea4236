import type { Row } from '../../model/task';
import { type Call, content, type Format, row, rows, text } from '../log';
import { Options } from '../shell/options';
import { parseScript } from '../shell/syntax';

const OWN_COMMAND =
  /^(str_replace_editor|open|goto|scroll_up|scroll_down|set_cursors|create|edit|insert|find_file|search_dir|search_file|submit|exit_\w+)(?=\s|$)/;

export const sweAgent: Format = {
  name: 'swe-agent',
  recognises: (record) => Array.isArray(record.trajectory) && ('info' in record || 'environment' in record),
  async read(records) {
    const run = records.find((record) => Array.isArray(record.trajectory)) ?? {};
    const steps = rows(run.trajectory);
    const calls: Call[] = [];
    for (const [index, step] of steps.entries()) {
      const action = content(step.action).trim();
      // 0.x logs the state before the action, as text. Later versions log the state after it.
      const before = row(typeof step.state === 'string' ? step.state : steps[index - 1]?.state);
      calls.push({
        ...(await callOf(action, text(before.open_file))),
        reply: step,
        text: action,
        message: content(step.thought).trim(),
        cwd: text(before.working_dir),
        result: {
          output: content(step.observation),
          isError: /^The command .* was cancelled/s.test(content(step.observation)),
        },
      });
    }
    const config = row(run.replay_config);
    return {
      calls,
      keepsShell: true,
      root: text(row(steps[0]?.state).working_dir),
      model: text(row(row(config.agent).model).name),
      task: text(run.instance_id),
      patch: text(row(run.info).submission),
    };
  },
};

async function callOf(action: string, openFile?: string): Promise<Pick<Call, 'tool' | 'kind' | 'input'>> {
  if (action === '') return { tool: 'message', input: {} };
  const tool = OWN_COMMAND.exec(action)?.[1];
  if (!tool) return { tool: 'bash', input: { command: action } };
  if (tool.startsWith('exit_')) return { tool, kind: 'submit', input: {} };
  const path = openFile === 'n/a' ? undefined : openFile;
  const block = /^edit(?: +(\d+):(\d+))? *\n([^]*?)\n?end_of_edit$/.exec(action);
  if (block)
    return { tool, kind: 'edit_window', input: { path, start: block[1], end: block[2], after: block[3] } };

  const [, ...args] = (await parseScript(action))[0]?.commands[0]?.argv ?? [];
  if (tool === 'str_replace_editor') return { tool, input: editorInput(args) };
  if (tool === 'edit') return { tool, kind: 'edit_window', input: { path, before: args[0], after: args[1] } };
  if (tool === 'insert') return { tool, kind: 'edit_window', input: { path, after: args[0] } };
  return { tool, input: tool === 'open' || tool === 'create' ? { path: args[0] } : {} };
}

function editorInput(args: readonly string[]): Row {
  const names = ['file_text', 'old_str', 'new_str', 'insert_line'];
  const options = new Options(args, names.join(' '));
  const [command, path] = options.operands;
  return { command, path, ...Object.fromEntries(names.map((name) => [name, options.value(name)])) };
}
