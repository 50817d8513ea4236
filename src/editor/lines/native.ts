import * as vscode from 'vscode';
import { type FileLines, unionOf } from '../../model/line-coverage';

/** A file's lines as the editor's coverage view and gutter take them. */
export class LinesInFile extends vscode.FileCoverage {
  /** `tests` are those that ran a line of it, with their ids. */
  constructor(
    uri: vscode.Uri,
    private readonly lines: FileLines,
    private readonly tests: ReadonlyMap<vscode.TestItem, string>,
  ) {
    const count = new vscode.TestCoverageCount(lines.executed.length, lines.executable.length);
    super(uri, count, undefined, undefined, [...tests.keys()]);
  }

  /** Of the whole run, or of one of its tests. What ran only on import is neither hit nor missed by a test. */
  details(test?: vscode.TestItem): vscode.StatementCoverage[] {
    const { executable, executed, byTest, lastLines } = this.lines;
    const ran = new Set(test ? byTest?.get(this.tests.get(test) ?? '') : executed);
    const inTests = new Set(test && unionOf(byTest?.values() ?? []));
    const outside = new Set(test && executed.filter((line) => !inTests.has(line)));
    return executable
      .filter((line) => !outside.has(line))
      .map((line) => {
        const range = new vscode.Range(
          line - 1,
          0,
          (lastLines?.get(line) ?? line) - 1,
          Number.MAX_SAFE_INTEGER,
        );
        return new vscode.StatementCoverage(ran.has(line), range);
      });
  }
}

export function loadDetailsFor(profile: vscode.TestRunProfile): void {
  const load = (file: vscode.FileCoverage, test?: vscode.TestItem): Promise<vscode.StatementCoverage[]> =>
    Promise.resolve(file instanceof LinesInFile ? file.details(test) : []);
  profile.loadDetailedCoverage = (_, file) => load(file);
  profile.loadDetailedCoverageForTest = (_, file, test) => load(file, test);
}
