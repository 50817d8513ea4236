import { posix } from 'node:path';
import type { Warning } from '../../model/job';
import { type FileLines, unionOf } from '../../model/line-coverage';
import { append } from '../../model/multimap';
import { decodeText } from '../../model/text';
import { SourceFiles } from '../../reports/source-files';
import { readLcov } from './lcov';
import type { CoverageReport } from './report';
import { readXmlReport } from './xml';

export interface Repository {
  /** Its path in the container. */
  readonly root: string;
  /** All its files, so that a namesake is not taken for one that is wanted. */
  readonly paths: readonly string[];
  readonly wanted: readonly string[];
}

export interface Reported {
  /** Empty if there was no report. */
  readonly formats: readonly string[];
  readonly files: readonly FileLines[];
  readonly warnings: readonly Warning[];
}

/** Merges reports, given by their absolute paths, whichever of the formats each has. */
export function readReports(reports: ReadonlyMap<string, Buffer>, repository: Repository): Reported {
  const place = placeIn(repository);
  const lines = new Map<string, [number, boolean][][]>();
  const formats = new Set<string>();
  const warnings: Warning[] = [];
  for (const [file, bytes] of reports) {
    const text = decodeText(bytes);
    try {
      const report = /^\s*</.test(text) ? readXmlReport(text) : readLcov(text);
      if (!report) continue;
      formats.add(report.format);
      for (const entry of report.files) {
        const path = place(entry.path, report, file);
        if (path !== undefined) append(lines, path, entry.lines());
      }
    } catch (error) {
      const message = `${posix.relative(repository.root, file)} was left out: ${(error as Error).message}.`;
      warnings.push({ code: 'report-unreadable', message });
    }
  }
  const files = [...lines].map(([path, parts]) => {
    const all = parts.flat().filter(([line]) => Number.isInteger(line) && line > 0);
    const numbers = (some: typeof all): number[] => unionOf([some.map(([line]) => line)]);
    return { path, executable: numbers(all), executed: numbers(all.filter(([, ran]) => ran)) };
  });
  return { formats: [...formats], files, warnings };
}

/** Finds the wanted file that a report means, if it means one. */
function placeIn({
  root,
  paths,
  wanted,
}: Repository): (printed: string, report: CoverageReport, file: string) => string | undefined {
  const names = new Set(wanted.map((path) => posix.basename(path)));
  const namesakes = new Set([...paths, ...wanted].filter((path) => names.has(posix.basename(path))));
  const sources = new SourceFiles(root, [...namesakes]);
  const isWanted = new Set<string | undefined>(wanted);
  const find = (path: string, { bases }: CoverageReport, file: string): string | undefined => {
    // Tools write paths from the folder that they ran in, which is somewhere above their report.
    const exact = [...bases, ...foldersAbove(file)]
      .map((base) => posix.relative(root, posix.resolve(root, base, path)))
      .find((each) => namesakes.has(each));
    if (exact !== undefined || posix.isAbsolute(path)) return exact;
    // Go's start with the name of the module, and Java's at the package.
    if (path.endsWith('.go')) return sources.match(path);
    return sources.resolve([{ path, line: 1, partial: true }], posix.relative(root, file))[0]?.path;
  };
  return (printed, report, file) => {
    const path = names.has(posix.basename(printed)) ? find(printed, report, file) : undefined;
    return isWanted.has(path) ? path : undefined;
  };
}

/** The nearest first. */
function foldersAbove(file: string): string[] {
  const folder = posix.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}
