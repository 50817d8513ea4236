import * as vscode from 'vscode';
import { describeRejection } from '../../datasets/select';
import type { Rejection } from '../../model/task';
import { counted } from '../../model/text';
import type { Feedback } from '../feedback';

export function describeRejections(rejected: readonly Rejection[]): string[] {
  return rejected.map(describeRejection);
}

export function warnOfRejected(
  { rejected, rejectedCount = rejected.length }: { rejected: readonly Rejection[]; rejectedCount?: number },
  noun: string,
  feedback: Feedback,
): void {
  if (rejected.length === 0) return;
  void vscode.window
    .showWarningMessage(`${counted(rejectedCount, noun)} could not be read.`, 'Show Why')
    .then((choice) => choice && feedback.showLog(describeRejections(rejected)));
}
