import * as vscode from 'vscode';
import { coalesce } from '../../attempt/coalesce';
import type { Session } from '../session';

/**
 * Runs now and after each change to the files, never twice at once.
 * `run` returns the patch that it tested, if the files are still those.
 */
export function runContinuously(
  session: Session,
  token: vscode.CancellationToken,
  run: () => Promise<Buffer | undefined>,
): void {
  let ranOn: Buffer | undefined;
  let pending = 0;
  const runOnce = coalesce(async () => {
    if (token.isCancellationRequested) return;
    const known = session.submission?.patch;
    const tested = await run().catch((error) => void session.feedback.fail(error));
    ranOn = tested ?? known;
    if (!tested) await session.capture().catch(() => undefined);
  });
  const start = (): void => {
    pending++;
    void runOnce().finally(() => {
      pending--;
      startIfChanged();
    });
  };
  const startIfChanged = (): void => {
    const hasChanged = ranOn !== undefined && session.submission?.patch.equals(ranOn) === false;
    if (hasChanged && pending === 0 && !token.isCancellationRequested) start();
  };

  // A save is known at once. Any other change, such as one made in the terminal, is known when it has been captured.
  const listeners = vscode.Disposable.from(
    vscode.workspace.onDidSaveTextDocument(({ uri }) => session.pathOf(uri) && start()),
    session.onDidEdit(startIfChanged),
  );
  token.onCancellationRequested(() => void listeners.dispose());
  start();
}
