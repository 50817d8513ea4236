import * as vscode from 'vscode';
import type { Explanation, LinkedTest, Unit } from '../../explain/explanation';
import { unitLabel } from '../../explain/wording';
import { groupBy } from '../../model/multimap';
import { counted, listed } from '../../model/text';
import type { Coverage } from '../gold/coverage';
import type { Scores } from '../results/scores';
import { failingLine } from '../results/test-message';
import { iconless } from '../text';
import type { Explanations } from './explanations';

/** Marks what is needed, and what failing tests reach. An edit takes the marks away, and so does hiding gold. */
export function registerExplanationLenses(
  explanations: Explanations,
  scores: Scores,
  coverage: Coverage,
): vscode.Disposable {
  const lensesOf = (explanation: Explanation, { uri, lineCount }: vscode.TextDocument): vscode.CodeLens[] => {
    // A file that the attempt lacks is opened from gold.
    const isHere = ({ path, line }: Pick<Unit, 'path' | 'line'>): boolean =>
      (line ? explanations.session : coverage.goldDocuments).uriOf(path).toString() === uri.toString();
    const rangeAt = (line = 1): vscode.Range => {
      const position = new vscode.Position(Math.min(line, lineCount) - 1, 0);
      return new vscode.Range(position, position);
    };
    const verdict = (role: string, whose: string) => (unit: Unit) =>
      new vscode.CodeLens(rangeAt(unit.line), {
        title: `$(target)\u00a0${role}${isUnderLens(unit) ? '' : `: ${whose} ${iconless(unitLabel(unit))}`}`,
        tooltip: explanation.summary,
        command: 'benchside.showNeededChange',
        arguments: [unit.path, unit.line],
      });
    const reach = (line: number | undefined, names: string[], tests: LinkedTest[]): vscode.CodeLens => {
      const places = tests.map(failingLine).flatMap((place) => (place && scores.locate(place)) ?? []);
      return new vscode.CodeLens(rangeAt(line), {
        title: `$(beaker)\u00a0reached by ${counted(tests.length, 'failing test')}`,
        tooltip: `Gold's ${listed(names)} runs in ${listed(tests.map(({ id }) => id))}`,
        command: 'editor.action.showReferences',
        arguments: [uri, rangeAt(line).start, places],
      });
    };
    const links = explanation.tests.flatMap((test) =>
      test.reaches.filter(isHere).map((each) => ({ ...each, test })),
    );
    return [
      ...explanation.needed.filter(isHere).map(verdict('needed', "gold's")),
      ...explanation.harmful.filter(isHere).map(verdict('at fault', 'your')),
      ...[...groupBy(links, ({ line }) => line)].map(([line, here]) =>
        reach(line, [...new Set(here.map(({ name }) => name))], [...new Set(here.map(({ test }) => test))]),
      ),
    ];
  };

  const changed = new vscode.EventEmitter<void>();
  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: changed.event,
    provideCodeLenses: (document) =>
      explanations.current && coverage.view ? lensesOf(explanations.current, document) : [],
  };
  return vscode.Disposable.from(
    changed,
    explanations.onDidChange(() => changed.fire()),
    coverage.onDidChange(() => changed.fire()),
    vscode.languages.registerCodeLensProvider([{ scheme: 'file' }, { scheme: 'benchside-gold' }], provider),
  );
}

/** The lens stands on the definition itself, and so need not name it. */
function isUnderLens({ kind, effect }: Unit): boolean {
  return (kind === 'function' || kind === 'class') && effect === 'replaces';
}
