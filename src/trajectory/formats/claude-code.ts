// Claude Code's session logs and its `stream-json` output.
import { CallList, content, type Format, row, rows, text } from '../log';

export const claudeCode: Format = {
  name: 'claude-code',
  recognises: (record) =>
    (record.type === 'system' && record.subtype === 'init') ||
    (/^(assistant|user)$/.test(String(record.type)) && 'role' in row(record.message)),
  read(records) {
    const list = new CallList();
    const delegated = new Set(records.map((record) => record.parent_tool_use_id));
    const hasSidechains = records.some((record) => record.isSidechain === true);
    const known = new Set<unknown>();
    let model: string | undefined;
    for (const record of records) {
      // A resumed session repeats earlier lines.
      if (record.uuid !== undefined && known.has(record.uuid)) continue;
      known.add(record.uuid);
      const message = row(record.message);
      const [reply, at] = [message.id ?? record, text(record.timestamp)];
      model ??= text(message.model ?? record.model);
      if (record.type === 'assistant') list.say(reply, text(message.content), at);
      for (const block of rows(message.content)) {
        if (block.type === 'tool_result') {
          const isError = block.is_error === true;
          const output = content(block.content);
          // It marks every status but 0 as an error, though not the 1 of a search with no hit.
          list.answer(block.tool_use_id, { output, isError, exitCode: isError ? undefined : 0 });
        } else if (block.type === 'tool_use') {
          const tool = text(block.name) ?? 'unknown';
          const isLogged = /^(Task|Agent)$/.test(tool) && (hasSidechains || delegated.has(block.id));
          const kind = isLogged ? 'delegated' : undefined;
          list.add({ reply, tool, kind, input: row(block.input), at, cwd: text(record.cwd) }, block.id);
        } else if (record.type === 'assistant') list.say(reply, text(block.text ?? block.thinking), at);
      }
    }
    const root = text(records.find((record) => text(record.cwd))?.cwd);
    return { calls: list.finish(), keepsShell: true, root, model };
  },
};
