import * as vscode from 'vscode';

const STEPS_PER_TURN = 200;

/** The page takes seconds to show the results of more. */
export const MANY_TESTS = 2000;

/**
 * Takes steps in order, and after every few waits until the page has dealt with them. Each result of a test is a
 * message to the page, and thousands at once would freeze both it and the extension host.
 */
export class Pacer {
  private last: Promise<unknown> = Promise.resolve();
  private taken = 0;

  add(step: () => void): void {
    this.last = this.last.then(() => {
      step();
      // The page answers in order.
      return ++this.taken % STEPS_PER_TURN === 0 ? vscode.commands.executeCommand('noop') : undefined;
    });
    this.last.catch(() => undefined);
  }

  /** Adds a step for each item, and waits for all steps so far. It rejects if one has thrown. */
  async each<Item>(items: Iterable<Item>, step: (item: Item) => void): Promise<void> {
    for (const item of items) this.add(() => step(item));
    await this.last;
  }

  async settled(): Promise<void> {
    await this.last.catch(() => undefined);
  }
}
