import * as vscode from 'vscode';
import type { Status } from '../../model/review';
import type { FunctionMark, HunkMark } from '../../review/marks';
import { isMiss } from '../../review/wording';
import { stepCommand, stepTitle } from '../activity/step-link';
import { iconless } from '../text';
import type { Coverage } from './coverage';

/**
 * Names the status of each function, and of each miss outside one. A click compares the file with gold's.
 * A second lens leads to the step that read or saw it.
 */
export function registerLenses(coverage: Coverage): vscode.Disposable {
  const provideCodeLenses = ({ uri, lineCount }: vscode.TextDocument): vscode.CodeLens[] => {
    const file = coverage.fileAt(uri);
    const lens = (
      { status, step, range }: FunctionMark | HunkMark,
      isAbsent: boolean,
      text: string,
    ): vscode.CodeLens[] => {
      // A lens stands above its line, and absent code belongs below the line given.
      const line = Math.min(isAbsent ? range.end : range.start - 1, lineCount - 1);
      const title = `$(${coverage.symbol(status).icon})\u00a0${iconless(text)}`;
      const command = {
        title,
        tooltip: 'Compare with gold',
        command: 'benchside.compareFile',
        arguments: [uri, line],
      };
      const link = step && { step, path: file?.path, line: range.start };
      const commands = link ? [command, stepCommand(stepTitle({ status, step }), link)] : [command];
      return commands.map((each) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), each));
    };
    // The step's lens says `read` or `seen`, and must stay in sight at the end of the line.
    const isNearMiss = (status: Status): boolean => !coverage.isResolved && ['read', 'seen'].includes(status);
    const prefix = (status: Status): string => (isNearMiss(status) ? '' : `${coverage.label(status)}: `);
    const functionText = ({ name, status, added, present }: FunctionMark): string => {
      if (status === 'extra') return `extra: gold ${added ? 'has no' : 'does not change'} ${name}`;
      if (isNearMiss(status)) return 'gold changes this';
      return `${prefix(status)}gold ${added ? 'adds' : 'changes'} ${name}${added && !present ? ' here' : ''}`;
    };
    const loose = file?.hunks.filter((hunk) => hunk.function === undefined && isMiss(hunk.status)) ?? [];
    return [
      ...(file?.functions.flatMap((mark) => lens(mark, !mark.present, functionText(mark))) ?? []),
      ...loose.flatMap((hunk) =>
        lens(
          hunk,
          hunk.insertion,
          `${prefix(hunk.status)}gold ${hunk.insertion ? 'adds lines here' : 'changes these lines'}`,
        ),
      ),
    ];
  };
  const provider = { provideCodeLenses, onDidChangeCodeLenses: coverage.onDidChange };
  return vscode.languages.registerCodeLensProvider({ scheme: 'file' }, provider);
}
