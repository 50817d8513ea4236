import assert from 'node:assert/strict';
import { TaskFolder } from '../../../src/benchmarks/harbor/folder';
import { readSuite } from '../../../src/benchmarks/lolbench/suite';
import { tempFolder } from '../../support/folders';
import { newFile } from '../../tasks/harbor';

const ORIGINAL = { 'tests/private/f2p.txt': 'a\r\n\r\nb', 'tests/private/p2p.txt': 'p\n' };
const AUGMENTED = {
  ...ORIGINAL,
  'tests/private/f2p_aug.txt': 'b\nc\n',
  'tests/private/p2p_aug.txt': '',
  'tests/private/eval_tests_aug.patch': newFile('docs/example.py', 'x'),
};
const read = (files, name) => readSuite(new TaskFolder(tempFolder(files)), name);

describe('A LoLBench suite', () => {
  it('joins both lists for the union, repeats included', async () => {
    assert.deepEqual(await read(AUGMENTED, 'union'), {
      name: 'union',
      failToPass: ['a', 'b', 'b', 'c'],
      passToPass: ['p'],
      hiddenPaths: new Set(['docs/example.py']),
    });
    assert.deepEqual((await read(AUGMENTED, 'aug')).failToPass, ['b', 'c']);
  });

  it('falls back to the original tests where there are no others', async () => {
    const { name, failToPass } = await read(ORIGINAL, 'union');
    assert.deepEqual([name, failToPass], ['orig', ['a', 'b']]);
  });

  it('rejects an unknown name, and a missing list', async () => {
    await assert.rejects(read(AUGMENTED, 'all'), { code: 'unknown-suite', remedy: /orig, aug, union/ });
    await assert.rejects(read({}, 'orig'), { code: 'malformed-task', message: /f2p.txt is missing/ });
  });
});
