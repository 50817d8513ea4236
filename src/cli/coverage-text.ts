import { reachOf, unreachedOf } from '../lines/reach';
import { coverageLines } from '../lines/wording';
import type { LineCoverage } from '../model/line-coverage';
import { plain, styled } from './reporter';

export function coverageDocument({ on, tool, files, unmeasured }: LineCoverage): object {
  return {
    on,
    tool,
    reach: reachOf(files),
    files: files.map((file) => ({
      path: file.path,
      reach: reachOf([file]),
      executable: file.executable,
      executed: file.executed,
      added: file.added,
      unreached: unreachedOf(file),
      byGroup: file.byGroup,
      byTest: file.byTest && Object.fromEntries(file.byTest),
    })),
    unmeasured,
  };
}

export function describeCoverage(coverage: LineCoverage): string[] {
  const [headline = '', ...rest] = coverageLines(coverage);
  return [styled('bold', headline), ...rest.map(plain)];
}
