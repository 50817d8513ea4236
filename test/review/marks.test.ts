import assert from 'node:assert/strict';
import fc from 'fast-check';
import { markFile } from '../../src/review/marks';

const def = (name, value = 1) => `def ${name}():\n    return ${value}\n`;
const method = (name) => `    def ${name}(self):\n        pass\n`;
const module = (...blocks) => blocks.join('\n\n');

/** Each hunk as `status place: first line of its diff`; `^3` is the gap after line 3. */
async function hunks(base, gold, attempt, path = 'a.py') {
  const marks = await markFile({ path, base, gold, attempt });
  return marks.hunks.map(
    ({ status, range: { start, end }, insertion, diff }) =>
      `${status} ${insertion ? `^${start}` : `${start}-${end}`}: ${diff.split('\n')[0].replace(/^(.)\s+/, '$1')}`,
  );
}

async function functions(base, gold, attempt, path = 'a.py') {
  const marks = await markFile({ path, base, gold, attempt });
  return marks.functions.map(({ status, name, added }) => `${status} ${added ? '+' : ''}${name}`);
}

describe('markFile', () => {
  it('marks nothing in a file that nobody changed', async () => {
    const file = { path: 'a.py', base: def('f'), gold: def('f'), attempt: def('f') };
    assert.deepEqual(await markFile(file), { status: undefined, functions: [], hunks: [] });
  });

  it('places a miss in the text as it now stands', async () => {
    const marks = await markFile({
      path: 'a.py',
      base: def('f'),
      gold: def('f', 2),
      attempt: `\n\n${def('f')}`,
    });
    const diff = '-    return 1\n+    return 2';
    assert.deepEqual(marks, {
      status: 'modified',
      functions: [
        { name: 'f', status: 'missed', added: false, present: true, range: { start: 3, end: 4 }, diff },
      ],
      hunks: [
        {
          status: 'missed',
          base: { start: 2, end: 2 },
          range: { start: 4, end: 4 },
          insertion: false,
          function: 'f',
          diff,
        },
      ],
    });
  });

  describe('where gold adds a run of functions', () => {
    const base = module(def('first'), def('last'));
    const gold = module(def('first'), def('a'), def('b'), def('c'), def('last'));

    it('shows the one left out as missed, after its neighbour', async () => {
      const attempt = module(def('first'), def('a', 5), def('c', 5), def('last'));
      assert.deepEqual(await hunks(base, gold, attempt), [
        'modified 5-6: +def a():',
        'missed ^6: +def b():',
        'modified 9-10: +def c():',
      ]);
      const { functions: marks } = await markFile({ path: 'a.py', base, gold, attempt });
      assert.deepEqual(marks[1], {
        name: 'b',
        status: 'missed',
        added: true,
        present: false,
        range: { start: 6, end: 6 },
        diff: '+def b():\n+    return 1',
      });
    });

    it('accepts them elsewhere and in another order', async () => {
      const attempt = module(def('c', 5), def('first'), def('last'), def('b', 5), def('a', 5));
      assert.deepEqual(await hunks(base, gold, attempt), [
        'modified 1-2: +def c():',
        'modified 13-14: +def b():',
        'modified 17-18: +def a():',
      ]);
    });

    it('does not accept another function at the same place', async () => {
      const attempt = module(def('first'), def('z'), def('last'));
      assert.deepEqual(await functions(base, gold, attempt), [
        'missed +a',
        'missed +b',
        'missed +c',
        'extra +z',
      ]);
    });

    it('never places a miss inside the function before it', async () => {
      const attempt = module(`${def('first')}    more()\n`, def('last'));
      const missed = (await hunks(base, gold, attempt)).filter((hunk) => hunk.startsWith('missed'));
      assert.deepEqual(missed, ['missed ^5: +def a():', 'missed ^5: +def b():', 'missed ^5: +def c():']);
    });

    it('ignores the blank lines that stand in for removed code', async () => {
      const masked = module(def('first'), '\n'.repeat(10), def('last'));
      const statuses = (await hunks(masked, gold, masked + def('b'))).map((hunk) =>
        hunk.replace(/ \S*:/, ''),
      );
      assert.deepEqual(statuses, ['missed +def a():', 'missed +def c():', 'modified +def b():']);
    });

    it('tells apart the constants between them', async () => {
      const withConstants = module(def('first'), 'A = 1\n', def('a'), 'B = 2\n', def('last'));
      const attempt = module(def('first'), 'A = 7\n', def('a'), def('last'));
      assert.deepEqual(await hunks(base, withConstants, attempt), [
        'modified 5-5: +A = 1',
        'modified 8-9: +def a():',
        'missed ^9: +B = 2',
      ]);
    });
  });

  it('places a missing method inside the new class, and a missing class outside it', async () => {
    const gold = module(`class A:\n${method('f')}${method('g')}${method('h')}`, `class B:\n${method('f')}`);
    assert.deepEqual(
      await hunks(undefined, gold, `class A(Base):\n${method('h')}${method('f')}    x = 1\n`),
      [
        'modified 1-1: +class A:',
        'modified 2-3: +def h(self):',
        'modified 4-5: +def f(self):',
        'missed ^5: +def g(self):',
        'missed ^6: +class B:',
        'missed ^6: +def f(self):',
      ],
    );
  });

  it('accepts the same import at another place, but not the absence of one', async () => {
    const base = 'import a\nimport m\nimport z\n';
    assert.deepEqual(
      await hunks(base, 'import a\nimport b\nimport m\nimport n\nimport z\n', `${base}import b\n`),
      ['missed ^2: +import n', 'modified 4-4: +import b'],
    );
  });

  it('tells the hunks of one function apart', async () => {
    const body = (...lines) => `def f():\n${lines.map((line) => `    ${line}\n`).join('')}`;
    const [base, gold, attempt] = [
      body('a', 'b', 'c', 'd', 'e'),
      body('A', 'b', 'C', 'd', 'e'),
      body('x', 'y', 'b', 'c', 'd'),
    ];
    assert.deepEqual(await hunks(base, gold, attempt), [
      'modified 2-3: -a',
      'missed 5-5: -c',
      'extra ^6: -e',
    ]);
    assert.deepEqual(await functions(base, gold, attempt), ['modified f']);
  });

  it('counts a line that gold inserts twice as two hunks', async () => {
    const [base, gold, attempt] = ['a\nb\nc\n', 'a\ncheck\nb\ncheck\nc\n', 'a\ncheck\nb\nc\n'];
    assert.deepEqual(await hunks(base, gold, attempt, 'a.rb'), ['modified 2-2: +check', 'missed ^3: +check']);
  });

  it('follows a function that the attempt only moved', async () => {
    const [base, attempt] = [module(def('f'), def('g'), def('h')), module(def('g'), def('h'), def('f'))];
    const gold = module(def('f', 2), def('g'), def('h'));
    assert.deepEqual(await hunks(base, gold, attempt), ['missed 10-10: -return 1']);
    assert.deepEqual(await hunks(base, `@cache\n${base}`, attempt), ['missed ^8: +@cache']);
    assert.deepEqual(await functions(base, gold, attempt), ['missed f']);
  });

  it('counts a removed function as modified', async () => {
    const base = module(def('f'), def('g'), def('h'));
    assert.deepEqual(await functions(base, def('h'), module(def('g'), def('h'))), ['modified f', 'missed g']);
    assert.deepEqual(await functions(def('f'), undefined, def('f')), ['missed f']);
  });

  it('counts overloads as one function', async () => {
    const java = (...members) =>
      `class A {\n${members.map((member) => `  void ${member} {\n  }\n`).join('')}}\n`;
    const [base, gold, attempt] = [
      java('f()', 'g()'),
      java('f()', 'g()', 'f(int x)'),
      java('f(long x)', 'g()'),
    ];
    assert.deepEqual(await functions(base, gold, attempt, 'A.java'), ['modified A.f']);
  });

  it('keeps the comment and the closing brace of new code out of the misses', async () => {
    const gold = 'class A {\n  /**\n   * Does it.\n   */\n  void f() {}\n}\n';
    assert.deepEqual(await hunks(undefined, gold, 'class A\n{\n  void f() {}\n}\n', 'A.java'), [
      'modified 1-2: +class A {',
      'modified 3-3: +/**',
    ]);
  });

  it('sees no change in line endings or a byte order mark', async () => {
    const attempt = `\uFEFF${def('f').replaceAll('\n', '\r\n')}`;
    assert.deepEqual(await hunks(def('f'), def('f', 2), attempt), ['missed 2-2: -return 1']);
  });

  it('blames no other function for a line that is half typed', async () => {
    const documented = (name) => `    def ${name}(self):\n        """Doc."""\n        return g(1)\n\n`;
    const base = `class A:\n${['f', 'g', 'h'].map(documented).join('')}\n${def('top')}`;
    const gold = base.replace('return 1', 'return 2');
    for (const typed of ['x = foo(', 'x = [1,', 'if x', 'x = "abc', '"""Doc', 'return {']) {
      const attempt = base.replace('g(1)', `g(1)\n        ${typed}`);
      assert.deepEqual(await functions(base, gold, attempt), ['extra A.f', 'missed top'], typed);
    }
    const rust = 'fn a() {\n    one();\n}\nfn b() {\n    two();\n}\n';
    const unclosed = `fn new() {}\n${rust.replace('one();', 'if x {')}`;
    assert.deepEqual(await functions(rust, rust.replace('two', 'three'), unclosed, 'a.rs'), [
      'extra +new',
      'extra a',
      'missed b',
    ]);
  });

  it('handles 10,000 lines that are rewritten throughout', async () => {
    const text = (value) => Array.from({ length: 5000 }, (_, index) => def(`f${index}`, value)).join('');
    for (const path of ['a.py', 'a.rb']) {
      const marks = await markFile({ path, base: text(1), gold: text(2), attempt: text(3) });
      assert.equal(marks.hunks.filter(({ status }) => status === 'modified').length, 5000);
    }
    const noise = (step) => Array.from({ length: 10_000 }, (_, index) => `${(index * step) % 7}\n`).join('');
    assert.equal((await hunks(noise(1), noise(2), noise(3), 'a.csv')).length, 1);
  });

  describe('under random edits', () => {
    const block = fc.constantFrom(
      def('f'),
      def('f', 2),
      def('g'),
      'class A:\n',
      method('m'),
      method('n'),
      'X = 1\n',
      '\n',
      '# Note.\n',
      '@tag\n',
      '    y(\n',
      'z',
    );
    const text = fc.option(
      fc.array(block, { maxLength: 10 }).map((blocks) => blocks.join('')),
      { nil: undefined },
    );
    const file = fc.record({ path: fc.constantFrom('a.py', 'a.txt'), base: text, gold: text, attempt: text });
    const always = (check) => fc.assert(fc.asyncProperty(file, check), { seed: 1, numRuns: 300 });
    const statuses = ({ functions, hunks }) => [
      ...new Set([...functions, ...hunks].map(({ status }) => status)),
    ];

    it('keeps every mark inside the text', () =>
      always(async (versions) => {
        const marks = await markFile(versions);
        const inside = ({ start, end }, within = '') =>
          assert.ok(1 <= start && start <= end && end <= within.replace(/\n$/, '').split('\n').length);
        for (const { range } of [...marks.functions, ...marks.hunks]) inside(range, versions.attempt);
        for (const hunk of marks.hunks) {
          inside(hunk.base, versions.base);
          assert.ok(!hunk.function || marks.functions.some(({ name }) => name === hunk.function));
        }
      }));

    it('finds no miss and no extra in gold itself', () =>
      always(async (versions) => {
        const marks = await markFile({ ...versions, attempt: versions.gold });
        assert.deepEqual(
          statuses(marks).filter((status) => status !== 'modified'),
          [],
        );
      }));

    it('finds only misses in the untouched base', () =>
      always(async (versions) => {
        const marks = await markFile({ ...versions, attempt: versions.base });
        assert.deepEqual(
          statuses(marks).filter((status) => status !== 'missed'),
          [],
        );
      }));
  });
});
