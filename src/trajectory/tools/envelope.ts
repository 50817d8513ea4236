// Agents wrap a command's output in text of their own. ATIF keeps that text, so it is known by its look.
import { integer, type Result, row, text } from '../log';
import { CUT_MARK } from '../shown';

type Unwrap = (output: string) => Partial<Result> | undefined;

const codex: Unwrap = (output) => {
  const header =
    /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n)+Output:\n?(?:Warning: truncated output.*\n)?(?:Total output lines: \d+\n\n)?/.exec(
      output,
    )?.[0];
  if (header === undefined) return undefined;
  return {
    output: output.slice(header.length),
    exitCode: integer(/(?:exited with code|Exit code:) (-?\d+)/.exec(header)?.[1]),
    totalLines: integer(/Total output lines: (\d+)/.exec(header)?.[1]),
  };
};

const olderCodex: Unwrap = (output) => {
  const parsed = output.startsWith('{"output":') ? row(output) : {};
  const exitCode = integer(row(parsed.metadata).exit_code);
  return exitCode === undefined ? undefined : { output: text(parsed.output) ?? '', exitCode };
};

const miniSweAgent: Unwrap = (output) => {
  const [header, code] =
    /^(?:<exception>[^]*?<\/exception>\n)?<returncode>(-?\d+)<\/returncode>\n/.exec(output) ?? [];
  if (header === undefined) return undefined;
  const body = output.slice(header.length);
  return {
    output: body
      .replace(/^(<warning>[^]*?<\/warning>\s*)?<output(_head)?>\n?/, '')
      .replace(/(<\/output>|\n<\/output_tail>)\s*$/, ''),
    exitCode: Number(code),
  };
};

/** The form of its default configuration. That for SWE-bench has the tags. */
const miniSweAgentJson: Unwrap = (output) => {
  const parsed = /^\{\s*"returncode":/.test(output) ? row(output) : {};
  const parts = [parsed.output, parsed.output_head, parsed.output_tail].flatMap((part) => text(part) ?? []);
  return parts.length > 0
    ? { output: parts.join(CUT_MARK), exitCode: integer(parsed.returncode) }
    : undefined;
};

const openHands: Unwrap = (output) => {
  const start = output.search(
    /\n?^\[(The command completed with exit code|Current working directory:|Command finished with exit code) /m,
  );
  if (start < 0) return undefined;
  const footer = output.slice(start);
  return {
    output: output.slice(0, start),
    exitCode: integer(/exit code (-?\d+)/.exec(footer)?.[1]),
    cwd: /Current working directory: (.+)\]/.exec(footer)?.[1],
  };
};

const gemini: Unwrap = (output) => {
  const [, body, footer = ''] =
    /^(?:Command: [^]*?\nDirectory: .*\n)?(?:Output|Stdout): ([^]*?)((?:\n(?:Stderr|Error|Exit Code|Signal|Background PIDs|Process Group PGID): .*)+)\s*$/.exec(
      output,
    ) ?? [];
  if (body === undefined) return undefined;
  return {
    output: body === '(empty)' ? '' : body,
    exitCode: integer(/Exit Code: (\d+)/.exec(footer)?.[1]) ?? 0,
  };
};

/** Gemini CLI's stream has what the user saw, which tells the status only of a command that printed nothing. */
const geminiStream: Unwrap = (output) => {
  const code = /^Command exited with code: (\d+)$/.exec(output)?.[1];
  return code === undefined ? undefined : { output: '', exitCode: Number(code) };
};

const claudeCode: Unwrap = (output) => {
  const [header = '', code] = /^(?:Error: )?Exit code (\d+)(?:\n|$)/.exec(output) ?? [];
  const [footer = '', cwd] = /\n?Shell cwd was reset to (.+)$/.exec(output) ?? [];
  const body = output.slice(header.length, output.length - footer.length);
  const preview =
    /^<persisted-output>\n[^]*?\nPreview \(first .*\n([^]*)\n.*\n\.\.\.\n<\/persisted-output>/.exec(
      body,
    )?.[1];
  if (!header && !footer && !preview) return undefined;
  return { output: preview ?? body, exitCode: integer(code), cwd };
};

const WRAPPERS = [
  codex,
  olderCodex,
  miniSweAgent,
  miniSweAgentJson,
  openHands,
  gemini,
  geminiStream,
  claudeCode,
];

const SILENCE =
  /^(\(Bash completed with no output\)|\(No (content|output)\)|Your command ran successfully and did not produce any output\.)\s*$/;

/** The call succeeded, but the command has yet to end. */
const BACKGROUND =
  /^Command (running in background|was manually backgrounded|moved to background|did not complete .* moved to the background) /;

/** What Gemini CLI puts around any tool's result, from the outside in. */
const GEMINI_LAYERS = [
  /^<tool_output_masked>\n([^]*)\n<\/tool_output_masked>\s*$/,
  /^Output too large\. Showing first .*\n([^]*)/,
  /^Tool output was too large and has been truncated\.\n[^]*?Truncated part of the output:\n([^]*)/,
  /^<untrusted_context\b.*>\n([^]*)\n<\/untrusted_context>\s*$/,
];

/** What the log says in its own fields wins over what the text says. */
export function unwrapResult(given: Result): Result {
  const output = GEMINI_LAYERS.reduce((outer, layer) => layer.exec(outer)?.[1] ?? outer, given.output);
  const result = { ...given, output };
  if (BACKGROUND.test(output)) return { ...result, output: '', exitCode: undefined };
  if (SILENCE.test(output)) return { ...result, output: '' };
  for (const unwrap of WRAPPERS) {
    const inner = unwrap(output);
    if (!inner) continue;
    return {
      output: inner.output ?? '',
      isError: result.isError,
      exitCode: result.exitCode ?? inner.exitCode,
      totalLines: result.totalLines ?? inner.totalLines,
      cwd: result.cwd ?? inner.cwd,
    };
  }
  return result;
}
