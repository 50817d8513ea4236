import * as vscode from 'vscode';
import type { Score } from '../model/score';

export function scoreIcon(score: Score | undefined): vscode.ThemeIcon {
  if (!score) return new vscode.ThemeIcon('circle-large-outline');
  return score.resolved
    ? new vscode.ThemeIcon('pass', new vscode.ThemeColor('testing.iconPassed'))
    : new vscode.ThemeIcon('error', new vscode.ThemeColor('testing.iconFailed'));
}
