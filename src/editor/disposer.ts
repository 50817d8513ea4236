import type * as vscode from 'vscode';

/** Owns listeners and views, and disposes of them together. */
export class Disposer implements vscode.Disposable {
  private readonly owned: vscode.Disposable[] = [];

  protected own<T extends vscode.Disposable>(first: T, ...rest: vscode.Disposable[]): T {
    this.owned.push(first, ...rest);
    return first;
  }

  dispose(): void {
    for (const disposable of this.owned.splice(0).reverse()) disposable.dispose();
  }
}
