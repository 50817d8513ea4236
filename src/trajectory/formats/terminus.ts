// Terminus types its commands into a terminal, and is shown the screen once for all of them.
import { type Call, text } from '../log';

const PROMPT = /^(?:\(\S+\) )?[\w.-]+@[\w.-]+:([^\s#$]+)[#$](?: |$)/;

/** Gives each typed command the part of the screen between its prompt and the next. Other calls stay as they are. */
export function terminalCalls(calls: readonly Call[], screen: string): Call[] {
  const lines = screen.split(/\r?\n/);
  let done = 0;
  return calls.map((call) => {
    const typed = text(call.input.keystrokes)?.trim();
    if (typed === undefined) return call;
    if (/^(C-.|q|)$/.test(typed)) return { ...call, kind: 'keys', text: typed };
    const [first = '', ...more] = typed.split('\n');
    // A long command wraps, so the screen may have only its start on the prompt's line.
    const isEcho = (line: string): boolean => {
      const echo = PROMPT.test(line) ? line.replace(PROMPT, '').trimEnd() : '';
      return echo !== '' && first.startsWith(echo);
    };
    const start = lines.findIndex((line, index) => index >= done && isEcho(line));
    if (start < 0) return { ...call, result: { output: '' } };
    let from = start + 1;
    let echo = lines[start]!.replace(PROMPT, '');
    while (echo.length < first.length && lines[from] && first.startsWith(echo + lines[from]))
      echo += lines[from++];
    for (let left = more.length; left > 0 && /^>( |$)/.test(lines[from] ?? ''); left--) from++;
    const end = lines.findIndex((line, index) => index >= from && PROMPT.test(line));
    done = end < 0 ? lines.length : end;
    const output = lines.slice(from, done).join('\n');
    return {
      ...call,
      cwd: PROMPT.exec(lines[start]!)?.[1],
      result: { output: end < 0 ? output.trimEnd() : output },
    };
  });
}
