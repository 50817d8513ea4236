import type { Failure, PrintedFrame } from '../report';
import { matchLine, paragraphs } from '../text';
import { comparedInPython } from './python-values';

type Exception = Omit<Failure, 'comparison'>;

const CHAIN = /^(?:The above exception was the direct cause|During handling of the above exception)/;
const NATIVE_FRAME = /^\s+File "(.+)", line (\d+)(?:, in (.+))?$/;
const PYTEST_FRAME = /^([^\s=>][^=]*?\.\w+):(\d+)(?::(?: (?:in (.+)|[\w.]*))?)?$/;
const PYTEST_ERROR = /^E(?: {3}|\s*$)/;
const FUNCTION = /^>?\s*(?:async )?def (\w+)/;
const GROUP_MARGIN = /^ {2}[|+] /;

/** Reads a traceback in Python's own style, or in pytest's long or short one. */
export function pythonFailure(lines: readonly string[]): Failure {
  const chain: string[][] = [[]];
  for (const line of lines) {
    if (CHAIN.test(line)) chain.push([]);
    else chain.at(-1)?.push(line);
  }
  const [raised = { message: '', frames: [] }, ...causes] = chain
    .reverse()
    .map((part) =>
      part.some((line) => PYTEST_ERROR.test(line)) ? pytestException(part) : nativeException(part),
    );
  return {
    message: paragraphs(raised.message, causes.map(describeCause).join('\n')),
    frames: raised.frames,
    comparison: comparedInPython(raised.message),
  };
}

function describeCause({ message, frames: [origin] }: Exception): string {
  return `Caused by: ${message}${origin ? `\n  at ${origin.path}:${origin.line}` : ''}`;
}

function nativeException(printed: readonly string[]): Exception {
  const isGroup = printed.some((line) => line.startsWith('  + Exception Group Traceback'));
  const lines = isGroup ? printed.map((line) => line.replace(GROUP_MARGIN, '')) : printed;
  const first = lines.findIndex((line) => matchLine(NATIVE_FRAME, line));
  if (first < 0) return { message: lines.join('\n').trim(), frames: [] };

  const after = lines.findIndex((line, index) => index > first && /^\S/.test(line));
  const frames = lines.slice(first, after < 0 ? undefined : after).flatMap((line) => {
    const [, path, number, name] = matchLine(NATIVE_FRAME, line) ?? [];
    return path ? [{ path, line: Number(number), name }] : [];
  });
  // A traceback that was cut short has no exception to put first.
  const message = lines.slice(Math.max(after, 0)).join('\n').trim();
  const statement = message === 'AssertionError' ? failedAssert(lines.slice(first, after)) : undefined;
  return { message: statement ? `${message} at \`${statement}\`` : message, frames: frames.reverse() };
}

/** A plain `assert` says nothing, so its source is all there is to show. */
function failedAssert(traceback: readonly string[]): string | undefined {
  const source = traceback[traceback.findLastIndex((line) => matchLine(NATIVE_FRAME, line)) + 1]?.trim();
  return source && /^assert\b/.test(source) ? source : undefined;
}

function pytestException(lines: readonly string[]): Exception {
  const frames: PrintedFrame[] = [];
  const marked: string[] = [];
  let shownFunction: string | undefined;
  for (const line of lines) {
    if (PYTEST_ERROR.test(line)) {
      marked.push(line.slice(1));
      continue;
    }
    const [, path, number, name] = matchLine(PYTEST_FRAME, line) ?? [];
    if (path) frames.push({ path, line: Number(number), name: name ?? shownFunction });
    // The long style names no function, but prints its source from the `def` on.
    if (path || line.startsWith('_ _ ')) shownFunction = undefined;
    else shownFunction ??= matchLine(FUNCTION, line)?.[1];
  }
  frames.reverse();

  // A syntax error opens with the place of the error, indented further than the exception itself.
  const isSyntaxError = matchLine(NATIVE_FRAME, marked[0]) !== null;
  const indent = Math.max(marked.at(isSyntaxError ? -1 : 0)?.search(/\S/) ?? 0, 0);
  const text = marked.map((line) => line.slice(Math.min(indent, line.length - line.trimStart().length)));
  if (!isSyntaxError) return { message: text.join('\n').trim(), frames };
  const syntaxError = nativeException(text);
  return { message: syntaxError.message, frames: [...syntaxError.frames, ...frames] };
}
