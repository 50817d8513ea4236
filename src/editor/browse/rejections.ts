import * as vscode from 'vscode';
import type { Rejection } from '../../model/task';
import type { Feedback } from '../feedback';
import { counted } from './wording';

export function describeRejections(rejected: readonly Rejection[]): string[] {
  return rejected.map(({ where, reason }) => `${where}: ${reason}`);
}

export function warnOfRejected(rejected: readonly Rejection[], noun: string, feedback: Feedback): void {
  if (rejected.length === 0) return;
  void vscode.window
    .showWarningMessage(`${counted(rejected.length, noun)} could not be read.`, 'Show Why')
    .then((choice) => choice && feedback.showLog(describeRejections(rejected)));
}
