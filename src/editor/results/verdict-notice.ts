import * as vscode from 'vscode';
import { failuresOf, type Score, verdictLabel } from '../../model/score';
import { CHECK_WITH_GOLD } from '../../scoring/findings';
import type { Coverage } from '../gold/coverage';
import { revealsGoldAfterScore } from '../settings';
import { unlinked } from '../text';

export function canExplain(score: Score, { view, session }: Coverage): boolean {
  return !score.resolved && failuresOf(score).length > 0 && view?.kind !== 'none' && !session.task.unscorable;
}

/** Tells the verdict, and offers what comes next. */
export async function announceVerdict(score: Score, coverage: Coverage): Promise<void> {
  const canReveal = coverage.view === undefined;
  const reveals = canReveal && revealsGoldAfterScore();
  if (reveals) void vscode.commands.executeCommand('benchside.revealGold');

  const actions = new Map<string, string>();
  if (failuresOf(score).length > 0) actions.set('Show Failure', 'benchside.showFailure');
  if (score.warnings.some(({ code }) => code === CHECK_WITH_GOLD.code))
    actions.set('Check with Gold', 'benchside.checkWithGold');
  // Gold's changes cannot mend a broken environment, so that doubt comes first.
  else if (canExplain(score, coverage)) actions.set('Explain Failure', 'benchside.explainFailure');
  if (canReveal && !reveals) actions.set('Reveal Gold', 'benchside.revealGold');
  if (score.warnings.length > 1 && actions.size < 3) actions.set('Show Warnings', 'benchside.showTask');

  const hint = score.outcome === 'empty-patch' ? 'No file differs from the start of the task.' : '';
  const message = unlinked([`${verdictLabel(score)}.`, score.warnings[0]?.message ?? hint].join(' ').trim());
  const choice = await (score.resolved
    ? vscode.window.showInformationMessage(message, ...actions.keys())
    : vscode.window.showWarningMessage(message, ...actions.keys()));
  const command = choice && actions.get(choice);
  if (command) await vscode.commands.executeCommand(command);
}
