import * as vscode from 'vscode';
import type { Attempt } from '../attempt/attempt';
import { isBinary } from '../attempt/submission';
import { groupLabel } from '../model/score';
import {
  type Compared,
  compareAttempts,
  type Comparison,
  flipsLabel,
  standingLabel,
} from '../review/attempt-comparison';
import { Disposer } from './disposer';
import { Documents } from './documents';

/** Sorts first, and is no name of a repository's file. */
const RESULTS = ' Tests that flipped';

/** Shows two attempts in one multi-file diff: the tests that flipped, then the files. */
export class Comparisons extends Disposer {
  private readonly sides = ['benchside-first', 'benchside-second'].map((scheme) =>
    this.own(
      new Documents(vscode.Uri.from({ scheme, path: '/' }), { tooltip: 'Read-only: from a comparison' }),
    ),
  );

  async show(one: Attempt, other: Attempt): Promise<void> {
    const comparison = await compareAttempts(one, other);
    const texts = [
      textsOf(comparison.first, comparison, 'from'),
      textsOf(comparison.second, comparison, 'to'),
    ];
    this.sides.forEach((side, index) => side.set(texts[index] ?? new Map()));
    const resources = [RESULTS, ...comparison.first.files.keys()].map((path) => {
      const uris = this.sides.map((side) => (side.has(path) ? side.uriOf(path) : undefined));
      return [uris[1] ?? uris[0], ...uris];
    });
    await vscode.commands.executeCommand('workbench.action.focusFirstEditorGroup');
    await vscode.commands.executeCommand('vscode.changes', `${one.id} (−) ↔ ${other.id} (+)`, resources);
  }
}

function textsOf(side: Compared, { flipped, first }: Comparison, end: 'from' | 'to'): Map<string, string> {
  const results = [
    `${side.attempt.id}: ${standingLabel(side)}`,
    flipsLabel(flipped),
    ...(first.files.size === 0 ? ['No file differs between the attempts.'] : []),
    ...(flipped ?? []).map((flip) => `${flip[end].padEnd(7)} ${groupLabel(flip.group)} ${flip.id}`),
  ];
  const texts = new Map([[RESULTS, results.join('\n')]]);
  for (const [path, entry] of side.files) {
    if (entry)
      texts.set(path, isBinary(entry) ? `Binary, ${entry.content.length} bytes` : entry.content.toString());
  }
  return texts;
}
