import assert from 'node:assert/strict';
import { addedLines } from '../../src/lines/reach';
import { coverageLines, reachLabel } from '../../src/lines/wording';

describe('the reach of tests', () => {
  it('counts a statement once if any of its lines is new, and no comment or change of line ends', () => {
    const file = { executable: [1, 3, 7], lastLines: new Map([[3, 6]]) };
    const after = 'a = 1\n# why\nf(\n  2,\n  3,\n)\nb = 1\n';
    assert.deepEqual(addedLines(file, 'a = 1\r\nf(\r\n  1,\r\n)\r\nb = 1\r\n', after), [3]);
    assert.deepEqual(addedLines(file, '', after), [1, 3, 7]);
  });

  it('is told by group and by file, with the lines that were not reached', () => {
    const file = {
      path: 'a.py',
      executable: [1, 2, 4, 6, 8, 9],
      executed: [1, 2, 8],
      added: [1, 2, 4, 6, 9],
      byTest: new Map([['test', [2, 8]]]),
      byGroup: { failToPass: [2, 8] },
    };
    assert.deepEqual(coverageLines({ on: 'gold', tool: 'coverage.py', files: [file], unmeasured: ['b.c'] }), [
      "The tests reach 2 of gold's 5 added lines (40%)",
      'F2P 1 (20%) · outside tests 1 (20%)',
      '  a.py: 2/5 (40%) · F2P 1 · outside tests 1 · whole file 3/6',
      '    not reached: 4–6, 9',
      'Not measured by coverage.py: b.c',
    ]);
  });

  it('is never rounded to none or to all', () => {
    const labels = [1, 999].map((reached) => reachLabel({ added: 1000, reached }));
    assert.deepEqual(labels, ['1/1000 (1%)', '999/1000 (99%)']);
  });
});
