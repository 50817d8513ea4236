import type * as vscode from 'vscode';
import { Throttle } from '../throttle';

/** Flush it before the run ends. */
export function outputOf(run: vscode.TestRun): Throttle {
  return new Throttle((text) => run.appendOutput(text.replace(/\r?\n/g, '\r\n')));
}
