import * as vscode from 'vscode';
import { verdictLabel } from '../model/score';
import type { Scores } from './results/scores';
import type { Session } from './session';
import { timeLabel } from './text';

export interface StatusBar extends vscode.Disposable {
  readonly verdict: vscode.StatusBarItem;
  readonly container: vscode.StatusBarItem;
}

/** The verdict, and beside it a warning while the container is out of reach. */
export function showStatusBar({ connection }: Session, scores: Scores): StatusBar {
  const verdict = vscode.window.createStatusBarItem('verdict', vscode.StatusBarAlignment.Left, 1);
  const container = vscode.window.createStatusBarItem('container', vscode.StatusBarAlignment.Left, 2);
  verdict.name = 'Benchside Verdict';
  container.name = 'Benchside Container';
  container.text = '$(debug-disconnect) Container offline';
  container.command = 'benchside.reconnect';
  container.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');

  const render = (): void => {
    Object.assign(verdict, describe(scores));
    verdict.show();
    const { problem } = connection;
    container.tooltip =
      problem && `${problem.message} ${problem.remedy}\nYour files are safe. Click to reconnect.`;
    if (problem) container.show();
    else container.hide();
  };
  render();
  const owned = vscode.Disposable.from(
    verdict,
    container,
    scores.onDidChange(render),
    connection.onDidChange(render),
  );
  return { verdict, container, dispose: () => void owned.dispose() };
}

function describe({
  shown,
  isScoring,
  isStale,
}: Scores): Pick<vscode.StatusBarItem, 'text' | 'tooltip' | 'command'> {
  if (isScoring)
    return {
      text: '$(loading~spin) Scoring',
      tooltip: 'Show the output',
      command: 'testing.showMostRecentOutput',
    };
  if (!shown)
    return { text: '$(play) Score', tooltip: 'Score this attempt officially', command: 'benchside.score' };
  const label = verdictLabel(shown.score);
  const when = `Score ${shown.number}, ${timeLabel(shown.score.startedAt)}.`;
  return isStale
    ? {
        text: `$(history) ${label} (stale)`,
        tooltip: `${when} The files have changed since. Click to score again.`,
        command: 'benchside.score',
      }
    : {
        text: `$(${shown.score.resolved ? 'pass-filled' : 'error'}) ${label}`,
        tooltip: when,
        command: 'workbench.view.testing.focus',
      };
}
