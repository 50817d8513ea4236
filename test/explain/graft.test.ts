import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Hybrids } from '../../src/explain/graft/hybrids';

const text = (...lines) => lines.map((line) => `${line}\n`).join('');
const entryOf = (value) =>
  value === undefined || value.kind ? value : { kind: 'file', content: Buffer.from(value, 'latin1') };

async function compare(path, base, attempt, gold) {
  const [before, own, theirs] = [base, attempt, gold].map((value) => new Map([[path, entryOf(value)]]));
  const hybrids = await Hybrids.between(base === undefined ? new Map() : before, own, theirs);
  const entry = (units) => new Map([...before, ...hybrids.graft(units)]).get(path);
  const named = (names) =>
    names.map((name) => hybrids.units.find((unit) => unit.name === name) ?? assert.fail(name));
  return {
    hybrids,
    entry,
    units: hybrids.units.map(({ status, kind, name }) => `${status} ${kind} ${name}`),
    with: (...names) => entry(named(names))?.content.toString('latin1'),
  };
}

const fn = (name, body = 'pass', indent = '') => `${indent}def ${name}():\n${indent}    ${body}`;
const module = (...blocks) => `${blocks.join('\n\n\n')}\n`;

describe('grafting', () => {
  it("tells missed from different from extra, and puts gold's function in place of the attempt's", async () => {
    const file = await compare(
      'a.py',
      module(fn('a'), fn('b'), fn('c'), fn('same')),
      module(fn('a'), fn('b', 'mine'), fn('c', 'mine'), fn('same', 'both')),
      module(fn('a', 'gold'), fn('b', 'gold'), fn('c'), fn('same', 'both')),
    );
    assert.deepEqual(file.units, ['missed function a', 'different function b', 'extra function c']);
    assert.deepEqual(
      file.hybrids.units.map(({ line }) => line),
      [1, 5, 9],
    );
    assert.equal(file.with('b'), module(fn('a'), fn('b', 'gold'), fn('c', 'mine'), fn('same', 'both')));
  });

  it('adds a method with its comment, a new class whole, and removes a function', async () => {
    const book = (...methods) => ['class Book:', ...methods].join('\n');
    const [read, split] = [fn('read', 'pass', '    '), `\n    # In two.\n${fn('split', 'pass', '    ')}`];
    const shelf = `class Shelf:\n${fn('add', 'pass', '    ')}`;
    const base = module(fn('old'), book(read));
    const file = await compare('a.py', base, base, module(book(read, split), shelf));
    assert.deepEqual(file.units.slice(0, 3), [
      'missed function old',
      'missed function Book.split',
      'missed class Shelf',
    ]);
    assert.equal(file.with('Book.split'), module(fn('old'), book(read, split)));
    assert.equal(file.with('Shelf'), module(fn('old'), book(read), shelf));
    assert.deepEqual(
      file.hybrids.parts[2].functions.map(({ name }) => name),
      ['Shelf.add'],
    );
  });

  it('goes by method in a class that both add, unless they indent it differently', async () => {
    const range = (indent, low) => text('class Range:', fn('low', low, indent), fn('high', 'pass', indent));
    const gold = range('    ', 'gold');
    assert.deepEqual((await compare('a.py', undefined, range('    ', 'mine'), gold)).units, [
      'different function Range.low',
    ]);
    assert.deepEqual((await compare('a.py', undefined, range('  ', 'mine'), gold)).units, [
      'different class Range',
    ]);
  });

  it("keeps the attempt's own import and constant beside gold's, but not its value for the same constant", async () => {
    const file = await compare(
      'a.py',
      text('from t import A', 'import z', 'x = 1'),
      text('from t import A, B', 'import z', 'MINE = 1', 'LIMIT = 5', 'x = 1'),
      text('from t import A, C', 'import z', 'LIMIT = 6', 'x = 1'),
    );
    assert.equal(
      file.with('from t import A, C', 'LIMIT = 6'),
      text('from t import A, B', 'from t import A, C', 'import z', 'MINE = 1', 'LIMIT = 6', 'x = 1'),
    );
  });

  it('sees no miss in what both wrote at different places, and grafts a moved function where the attempt has it', async () => {
    const file = await compare(
      'a.py',
      module('import a\nimport b', fn('f'), fn('g'), fn('h')),
      module('import n\nimport a\nimport b', fn('f'), fn('g'), fn('h')),
      module('import a\nimport b\nimport n', fn('g'), fn('h'), fn('f', 'gold')),
    );
    assert.deepEqual(file.units, ['missed function f', 'different layout order']);
    assert.equal(file.with('f'), module('import n\nimport a\nimport b', fn('f', 'gold'), fn('g'), fn('h')));
  });

  it('takes overloads together, and a new impl with its braces', async () => {
    const java = (...methods) => text('class A {', ...methods.map((method) => `  void ${method} {}`), '}');
    const overloads = await compare('A.java', java('f()'), java('f()'), java('f(int a)', 'g()', 'f()'));
    assert.deepEqual(overloads.units, ['missed function A.f', 'missed function A.g']);
    assert.equal(overloads.with('A.f'), java('f(int a)', 'f()'));

    const base = text('struct A;');
    const rust = await compare('a.rs', base, base, base + text('', 'impl A {', '    fn f() {}', '}'));
    assert.deepEqual(rust.units, ['missed hunk impl A { …']);
  });

  it("writes gold's lines with the attempt's endings, and keeps bytes that are no UTF-8", async () => {
    const base = '# caf\xe9\ndef f():\n    pass';
    const file = await compare('a.py', base, base.replaceAll('\n', '\r\n'), `${base}\ndef g():\n    pass\n`);
    assert.equal(file.with('g'), '# caf\xe9\r\ndef f():\r\n    pass\r\ndef g():\r\n    pass\r\n');
    assert.deepEqual(file.units, ['missed function g', 'different layout line endings']);
  });

  it('goes by hunk where there is no grammar', async () => {
    const file = await compare('a.conf', text(...'abcdefg'), text(...'abXdYfg'), text(...'AbZdef'));
    assert.deepEqual(file.units, ['missed hunk A', 'different hunk Z', 'extra hunk Y', 'missed hunk g']);
    assert.equal(file.with('Z', 'g'), text(...'abZdYf'));
  });

  it('takes added, deleted and binary files whole, and a mode by itself', async () => {
    assert.deepEqual((await compare('a.py', undefined, undefined, module(fn('f'), fn('g')))).units, [
      'missed file a.py',
    ]);
    assert.equal((await compare('a.py', 'a', 'b', undefined)).with('a.py'), undefined);
    assert.deepEqual((await compare('a.bin', '\0a', '\0b', '\0a')).units, ['extra file a.bin']);
    const executable = { ...entryOf('x\n'), kind: 'executable' };
    assert.deepEqual((await compare('run', 'x\n', 'x\n', executable)).units, ['missed layout file mode']);
  });

  it("knows that a file cannot stand in place of the other side's folder", async () => {
    const base = new Map([['a', entryOf('x')]]);
    const hybrids = await Hybrids.between(
      base,
      new Map(),
      new Map([
        ['a', undefined],
        ['a/b', entryOf('x')],
      ]),
    );
    const sets = [[], hybrids.units.slice(1), hybrids.units];
    assert.deepEqual(
      sets.map((units) => hybrids.canExist(hybrids.graft(units))),
      [true, false, true],
    );
  });

  it('ties an import to the functions that use it', async () => {
    const go = (imports, body) =>
      text('package a', ...imports, '', `func F() { ${body} }`, '', `func G() { ${body && 'G()'} }`);
    const { hybrids } = await compare('a.go', go([], ''), go([], ''), go(['import "os"'], 'os.Exit(1)'));
    assert.deepEqual(
      hybrids.usersOf(hybrids.units[0]).map(({ name }) => name),
      ['F'],
    );
  });

  it('gives the attempt with no unit and gold with all, byte for byte, whatever the texts', async () => {
    const fragments = [
      ...[
        '',
        '',
        'import a',
        'import b',
        'X = 1',
        'Y = (',
        ')',
        '# note',
        '@wrap',
        '    pass',
        '\xff',
        '"""',
        '}',
      ],
      ...[
        fn('f'),
        fn('f', 'two'),
        fn('g'),
        'class A:',
        'class B:',
        fn('m', 'pass', '    '),
        fn('m', 'x', '  '),
      ],
      ...[
        'class A {',
        'impl A {',
        'fn f() {}',
        'void f() {} void g() {}',
        'class C { void f() {} }',
        'void m() {',
      ],
    ];
    const file = fc
      .record({
        lines: fc.array(fc.constantFrom(...fragments), { maxLength: 14, size: 'max' }),
        newline: fc.constantFrom('\n', '\n', '\r\n'),
        mark: fc.constantFrom('', '', '\xef\xbb\xbf'),
        end: fc.constantFrom('\n', '\r\n', ''),
      })
      .map(({ lines, newline, mark, end }) => mark + lines.join(newline) + end);
    const paths = fc.constantFrom('a.py', 'a.py', 'A.java', 'a.rs', 'a.txt');
    const property = fc.asyncProperty(paths, file, file, file, async (path, base, attempt, gold) => {
      const { hybrids, entry } = await compare(path, base, attempt, gold);
      assert.deepEqual(entry([]), entryOf(attempt));
      assert.deepEqual(entry(hybrids.units), entryOf(gold));
    });
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });

  it("gives each function gold's text if it is chosen, and the attempt's if not", async () => {
    const names = ['a', 'b', 'c', 'd'];
    const version = fc.record({
      order: fc.shuffledSubarray(names),
      methods: fc.shuffledSubarray(names),
      bodies: fc.array(fc.constantFrom('x', 'y'), { minLength: 4, maxLength: 4 }),
      classAt: fc.nat(4),
    });
    const write = ({ order, methods, bodies, classAt }) => {
      const each = (indent) => (name) => fn(name, bodies[names.indexOf(name)], indent);
      const klass = ['class K:\n    """Doc."""', ...methods.map(each('    '))].join('\n\n');
      return module(...order.map(each('')).toSpliced(classAt, 0, klass));
    };
    const functionsIn = (source) =>
      [...source.matchAll(/^( *)def (\w)\(\):\n +(\w)/gm)].map(([, indent, name, body]) => [
        indent ? `K.${name}` : name,
        body,
      ]);
    const property = fc.asyncProperty(
      version,
      version,
      version,
      fc.nat(),
      async (base, attempt, gold, bits) => {
        const { hybrids, entry } = await compare('a.py', write(base), write(attempt), write(gold));
        const chosen = hybrids.units.filter((_, index) => (bits >> index) & 1);
        const isChosen = ([name]) => chosen.some((unit) => unit.name === name);
        const expected = [
          ...functionsIn(write(attempt)).filter((each) => !isChosen(each)),
          ...functionsIn(write(gold)).filter(isChosen),
        ];
        assert.deepEqual(functionsIn(entry(chosen).content.toString()).sort(), expected.sort());
        assert.deepEqual(
          hybrids.units.filter(({ kind }) => kind !== 'function' && kind !== 'layout'),
          [],
        );
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 100 });
  });
});
