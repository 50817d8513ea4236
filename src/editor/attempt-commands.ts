import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { Attempt } from '../attempt/attempt';
import { checkSetUp, describeCheck } from '../attempt/doctor';
import { deleteAttempt, resetAttempt } from '../attempt/lifecycle';
import { restoreWorkspace } from '../attempt/restore';
import type { Store } from '../attempt/store';
import { scoreFolder, scoreLogs } from '../scoring/history';
import type { AttemptNode, AttemptsView } from './attempts-view';
import type { Feedback } from './feedback';
import { openWindow } from './open-task';
import type { Session } from './session';
import { engineEndpoint } from './settings';
import { iconless, timeLabel } from './text';

/** Resume, reset and delete. Each acts on the row that was clicked, else on this window's attempt, else asks. */
export function registerAttemptCommands(
  store: Store,
  session: Session | undefined,
  view: AttemptsView,
  feedback: Feedback,
): vscode.Disposable {
  const sessionOf = (attempt: Attempt): Session | undefined =>
    attempt.id === session?.attempt.id ? session : undefined;
  const onAttempt = (
    name: string,
    fallback: Attempt | undefined,
    act: (attempt: Attempt) => Promise<void>,
  ): vscode.Disposable =>
    feedback.command(name, async (node?: AttemptNode) => {
      const attempt = node?.attempt ?? fallback ?? (await pickAttempt(view));
      if (attempt) await act(attempt).finally(() => view.refresh());
    });

  return vscode.Disposable.from(
    onAttempt('resumeAttempt', undefined, async (attempt) => {
      await attempt.exclusively(() => restoreWorkspace(attempt));
      await openWindow(attempt);
    }),

    onAttempt('resetAttempt', session?.attempt, async (attempt) => {
      const detail =
        'Its files and container go back to the start. Its scores stay, and your changes are kept as a patch.';
      if (!(await confirm(`Reset ${attempt.id}?`, detail, 'Reset'))) return;
      const own = sessionOf(attempt);
      await own?.save();
      const discarded = await feedback.run('Resetting', async (job) =>
        own ? own.connection.reset(job) : resetAttempt(await store.connect(engineEndpoint()), attempt, job),
      );
      if (!discarded) return;
      void vscode.window
        .showInformationMessage('The attempt is back at its start.', 'Show Discarded Changes')
        .then((choice) => choice && vscode.window.showTextDocument(vscode.Uri.file(discarded)));
    }),

    onAttempt('deleteAttempt', session?.attempt, async (attempt) => {
      if (
        !(await confirm(
          `Delete ${attempt.id}?`,
          'Its files, container and scores are removed for good.',
          'Delete',
        ))
      )
        return;
      const own = sessionOf(attempt);
      // Only so that closing the window asks about nothing.
      await own?.save().catch(() => undefined);
      await own?.connection.disconnect();
      await feedback.run('Deleting', (job) =>
        deleteAttempt(store, store.connect(engineEndpoint()), attempt.id, job),
      );
      if (own) await vscode.commands.executeCommand('workbench.action.closeFolder');
    }),

    feedback.command('showScoreFiles', async ({ attempt, past }: AttemptNode) => {
      if (!past) return;
      const files = [
        join(scoreFolder(attempt, past.number), 'patch.diff'),
        ...(await scoreLogs(attempt, past.number)),
      ];
      const items = files.map((file) => ({ label: basename(file), file }));
      const chosen = await vscode.window.showQuickPick(items, {
        title: `Score ${past.number}: patch and logs`,
      });
      if (chosen)
        await vscode.window.showTextDocument(vscode.Uri.file(chosen.file), {
          viewColumn: vscode.ViewColumn.One,
        });
    }),

    feedback.command('doctor', async () => {
      const checks = await feedback.run('Checking the set-up', () => checkSetUp(engineEndpoint()), {
        discreet: true,
      });
      feedback.showLog(checks.flatMap(describeCheck));
    }),
  );
}

async function confirm(question: string, detail: string, action: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, action)) === action;
}

async function pickAttempt(view: AttemptsView): Promise<Attempt | undefined> {
  const items = (await view.getChildren()).map(({ attempt }) => ({
    attempt,
    label: iconless(attempt.record.task),
    description: `${attempt.id} · ${timeLabel(attempt.record.createdAt)}`,
  }));
  const placeHolder = items.length > 0 ? 'Which attempt?' : 'There are no attempts yet.';
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.attempt;
}
