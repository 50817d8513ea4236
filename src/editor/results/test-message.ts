import * as vscode from 'vscode';
import type { QuickResult } from '../../model/quick';
import type { SourceLine, TestStatus } from '../../model/score';

export type Locate = (place: SourceLine) => vscode.Location | undefined;

const UNEXPLAINED: Partial<Record<TestStatus, string>> = {
  missing: 'The runner never reported this test.',
  skipped: 'Skipped, which this benchmark counts as not passed.',
};

/** The line of the test's own file on which it failed, or failing that, where it is defined. */
export function failingLine({ stack = [], location }: QuickResult): SourceLine | undefined {
  return stack.find(({ path }) => path === location?.path) ?? location ?? stack[0];
}

export function toTestMessage(test: QuickResult, locate: Locate): vscode.TestMessage {
  // Given as a string, it is shown as text and never as Markdown.
  const message = new vscode.TestMessage(
    test.message ?? UNEXPLAINED[test.status] ?? 'The runner gave no reason.',
  );
  const line = failingLine(test);
  message.location = line && locate(line);
  message.expectedOutput = test.expected;
  message.actualOutput = test.actual;
  message.stackTrace = test.stack?.map((frame) => {
    const location = locate(frame);
    return new vscode.TestMessageStackFrame(
      frame.name ?? `${frame.path}:${frame.line}`,
      location?.uri,
      location?.range.start,
    );
  });
  return message;
}
