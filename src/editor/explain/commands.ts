import * as vscode from 'vscode';
import { explainAttempt } from '../../explain/explain';
import type { Explanation } from '../../explain/explanation';
import type { Coverage } from '../gold/coverage';
import { openAt } from '../gold/navigation';
import type { Scores } from '../results/scores';
import { engineEndpoint } from '../settings';
import { unlinked } from '../text';
import type { Explanations } from './explanations';
import { NeededChange } from './needed-change';

/** "Explain Failure", and the diff of what it found. */
export function registerExplaining(
  explanations: Explanations,
  scores: Scores,
  coverage: Coverage,
): vscode.Disposable {
  const { session } = explanations;
  const { feedback } = session;
  const change = new NeededChange(explanations);
  const explain = async (): Promise<void> => {
    if (explanations.isExplaining) return;
    explanations.setExplaining(true);
    try {
      await session.save();
      await session.connection.syncInBackground();
      await Promise.all([session.capture(), explanations.load()]);
      if (!isFinal(explanations.current, scores)) await search(explanations, scores);
    } finally {
      explanations.setExplaining(false);
    }
    if (!coverage.view) await vscode.commands.executeCommand('benchside.revealGold');
    const explanation = explanations.last?.explanation;
    if (!explanation) return;
    const first = [...explanation.needed, ...explanation.harmful].find(({ line }) => line !== undefined);
    if (first?.line && !explanations.isStale) await openAt(session.uriOf(first.path), first.line);
    void announce(explanation, explanations.isStale);
  };
  return vscode.Disposable.from(
    change,
    feedback.command('explainFailure', explain),
    feedback.command('showNeededChange', (path?: unknown, line?: unknown) =>
      typeof path === 'string' ? change.showFile(path, Number(line)) : change.showAll(),
    ),
  );
}

/** Whether another search could only say the same. */
function isFinal(explanation: Explanation | undefined, scores: Scores): boolean {
  const { suite } = scores.options();
  return (
    explanation?.outcome === 'explained' && explanation.minimal && (!suite || explanation.suite === suite)
  );
}

async function search(explanations: Explanations, scores: Scores): Promise<void> {
  const { store, attempt, feedback } = explanations.session;
  const settings = vscode.workspace.getConfiguration('benchside.explain');
  const positive = (name: string): number | undefined => {
    const value = settings.get<unknown>(name);
    return typeof value === 'number' && value >= 1 ? Math.floor(value) : undefined;
  };
  const seconds = positive('runTimeout');
  const options = {
    ...scores.options(),
    budget: positive('budget'),
    runTimeoutMs: seconds && seconds * 1000,
    cacheFolder: store.cacheFolder,
  };
  await feedback.run('Explaining', async (job) =>
    explainAttempt(await store.connect(engineEndpoint()), attempt, options, job),
  );
  await explanations.load();
}

async function announce(
  { outcome, summary, minimal, warnings }: Explanation,
  isStale: boolean,
): Promise<void> {
  const actions = new Map<string, [command: string, ...args: string[]]>();
  if (outcome === 'explained' && !isStale) actions.set('Show Needed Change', ['benchside.showNeededChange']);
  if (outcome === 'undecided' || (outcome === 'explained' && !minimal))
    actions.set('Raise the Budget', ['workbench.action.openSettings', 'benchside.explain.budget']);
  const notes = [
    ...(isStale ? ['The files have changed since.'] : []),
    ...warnings.map(({ message }) => message),
  ];
  const message = unlinked([summary, ...notes].join(' '));
  // Without a button, the editor shows only the first line.
  const buttons = actions.size > 0 ? [...actions.keys()] : ['OK'];
  const choice = await (outcome === 'explained' || outcome === 'resolved'
    ? vscode.window.showInformationMessage(message, ...buttons)
    : vscode.window.showWarningMessage(message, ...buttons));
  const action = choice && actions.get(choice);
  if (action) await vscode.commands.executeCommand(...action);
}
