import * as vscode from 'vscode';

export const DEBUG_TYPE = 'benchside';

/** A debug session holds the warm container for as long as the user likes, so a run that must wait for one says so. */
export function announcingWait<T>(run: Promise<T>): Promise<T> {
  const session = vscode.debug.activeDebugSession;
  if (session?.type !== DEBUG_TYPE) return run;
  const title =
    'These tests will run when the debug session ends. [Stop debugging](command:workbench.action.debug.stop)';
  void vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, async () => {
    let listener: vscode.Disposable | undefined;
    const ended = new Promise<void>((resolve) => {
      listener = vscode.debug.onDidTerminateDebugSession(({ id }) => id === session.id && resolve());
    });
    await Promise.race([ended, run]).catch(() => undefined);
    listener?.dispose();
  });
  return run;
}
