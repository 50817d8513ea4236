import assert from 'node:assert/strict';
import { hintOf } from '../../src/hints/hint';
import { hintMarkdown } from '../../src/hints/markdown';
import { quietJob } from '../../src/model/job';
import { marksOf } from '../../src/model/score';

const entries = (files) =>
  new Map(
    Object.entries(files).map(([path, text]) => [path, text && { kind: 'file', content: Buffer.from(text) }]),
  );
const markdown = async (step, base, gold) =>
  hintMarkdown(await hintOf([step], entries(base), entries(gold), quietJob()));

describe('a hint', () => {
  const base = { 'src/shop/cart.py': 'class Cart:\n  def add(self): pass\n', 'old.py': 'def old(): pass\n' };
  const gold = {
    'src/shop/tax/rates.rb': 'def rate; end\n',
    'src/shop/cart.py': 'class Cart:\n  def add(self, n): pass\n  def total(self): return 1\n',
    'tests/test_cart.py': 'def test_total(): pass\n',
    'old.py': undefined,
  };

  it('draws the files as a tree, and says nothing of what is in them', async () => {
    assert.equal(
      await markdown('files', base, gold),
      `## Hint: files

The reference solution touches these 4 files:

\`\`\`text
old.py  (deleted)
src/shop/
├── cart.py  (changed)
└── tax/
    └── rates.rb  (added)
tests/
└── test_cart.py  (added)
\`\`\`
`,
    );
  });

  it('lists the signatures of source files, and names those that it could not parse', async () => {
    assert.deepEqual((await markdown('signatures', base, gold)).split('\n\n').slice(2), [
      '### `src/shop/cart.py`',
      '```python\n# changed in Cart\ndef add(self, n):',
      '# added to Cart\ndef total(self):\n```',
      'Not parsed for signatures: `src/shop/tax/rates.rb`.\n',
    ]);
  });

  it('says so when there is nothing to list', async () => {
    assert.match(await markdown('files', {}, {}), /changes no file/);
    assert.match(await markdown('signatures', {}, { 'a.py': 'A = 1\n' }), /changes no signature\.\n$/);
  });

  it("keeps the task's text inside code", async () => {
    const odd = { '`a`\n# b.py': 'def f(a="""\n```\n"""): pass\n' };
    assert.match(await markdown('files', {}, odd), /^"`a`\\n# b\.py" {2}\(added\)$/m);
    assert.match(await markdown('signatures', {}, odd), /^### `` "`a`\\n# b\.py" ``\n\n````python\n/m);
  });

  it('is a mark on the score', () => {
    assert.deepEqual(marksOf({ hints: ['files'] }), ['hint: files']);
    assert.deepEqual(marksOf({ repaired: true, hints: ['white-box', 'files', 'signatures'] }), [
      'repaired patch',
      'white-box',
      'hints: files, signatures',
    ]);
  });
});
