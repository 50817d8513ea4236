import type { CoverageReport } from './report';

/** Undefined for other text. Throws if it is cut short. */
export function readLcov(text: string): CoverageReport | undefined {
  const records = text.split(/^[ \t]*SF:/m).slice(1);
  if (records.length === 0) return undefined;
  const files = records.map((record) => {
    const path = /^.*/.exec(record)![0].trim();
    if (!/^[ \t]*end_of_record/m.test(record)) throw new Error(`the record of ${path} has no end`);
    const lines = (): [number, boolean][] =>
      [...record.matchAll(/^[ \t]*DA:(\d+),(-?[\d.]+)/gm)].map(([, line, hits]) => [
        Number(line),
        Number(hits) > 0,
      ]);
    return { path, lines };
  });
  return { format: 'LCOV', bases: [], files };
}
