import { posix } from 'node:path';
import * as vscode from 'vscode';
import { nextStep, requireHints, takeHint } from '../hints/attempt-hints';
import { hintMarkdown } from '../hints/markdown';
import type { HintStep } from '../model/hint';
import { Disposer } from './disposer';
import type { Session } from './session';
import { engineEndpoint } from './settings';

const SCHEME = 'benchside-hint';
const SHOW = 'Show Hint';

const QUESTIONS: Readonly<Record<HintStep, string>> = {
  files: 'Show which files gold adds, changes and deletes?',
  signatures: 'Show the signatures that gold adds or changes, without their bodies?',
};

/** Hints as read-only Markdown. A document's address names its steps, so a restored preview finds its text again. */
export class Hints extends Disposer implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();

  constructor(private readonly session: Session) {
    super();
    this.own(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      session.feedback.command('showNextHint', () => this.offerNext()),
      session.feedback.command('showHints', () => this.showTaken()),
    );
  }

  /** Takes the steps if need be, with no question. */
  async show(steps: readonly HintStep[]): Promise<void> {
    await this.textOf(steps);
    const name = steps.length > 1 ? 'hints' : `hint-${steps.join()}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${steps.join('+')}/${name}.md` });
    // Over the code, so that the statement stays in view beside it.
    await vscode.commands.executeCommand('workbench.action.focusFirstEditorGroup');
    await vscode.commands.executeCommand('markdown.showPreview', uri, undefined, { locked: true });
  }

  /** Opening an address never takes a hint. */
  async provideTextDocumentContent({ path }: vscode.Uri): Promise<string> {
    const named = posix.dirname(path).slice(1).split('+');
    const steps = (await this.session.attempt.hintSteps()).filter((step) => named.includes(step));
    return steps.length > 0 ? this.textOf(steps) : '';
  }

  private async offerNext(): Promise<void> {
    const { attempt, task } = this.session;
    await requireHints(task);
    const step = await nextStep(attempt);
    if (!step) {
      void vscode.window.showInformationMessage(
        'There are no more hints. These are the ones you have taken.',
      );
      return this.showTaken();
    }
    const detail =
      'The hint is recorded on this attempt for good, and its later scores will say so. Gold stays hidden.';
    if (await vscode.window.showWarningMessage(QUESTIONS[step], { modal: true, detail }, SHOW))
      await this.show([step]);
  }

  private async showTaken(): Promise<void> {
    const steps = await this.session.attempt.hintSteps();
    return steps.length > 0 ? this.show(steps) : this.offerNext();
  }

  private async textOf(steps: readonly HintStep[]): Promise<string> {
    const { attempt, store, feedback } = this.session;
    const text =
      this.texts.get(steps.join()) ??
      hintMarkdown(
        await feedback.run('Working out the hint', (job) =>
          takeHint(attempt, steps, () => store.connect(engineEndpoint()), job),
        ),
      );
    this.texts.set(steps.join(), text);
    return text;
  }
}
