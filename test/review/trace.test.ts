import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Roots } from '../../src/review/trace/roots';
import { defs, edit, entries, read, step, traceOver, view } from './steps';

describe('the roots of a trajectory', () => {
  const files = new Set(['setup.py', 'pkg/setup.py', 'pkg/core/a.py', 'pkg/b.py']);
  const resolved = (paths) => {
    const roots = new Roots(files);
    roots.learn(paths);
    return paths.map((path) => roots.resolve(path));
  };

  it('are found by suffix, and then place new files too', () => {
    for (const root of ['/testbed/', '/home/me/pkg/', 'C:\\work\\repo\\', 'repo/', './']) {
      const paths = ['pkg/core/a.py', 'setup.py', 'pkg/b.py', 'pkg/new.py'];
      assert.deepEqual(resolved(paths.map((path) => root + path)), paths, root);
    }
  });

  it('leave out namesakes, copies and what is above the repository', () => {
    const strangers = ['/tmp/setup.py', '/usr/lib/site-packages/pkg/b.py', '../secret.py'];
    const own = ['pkg/b.py', 'pkg/core/a.py', 'build/lib/pkg/b.py'];
    assert.deepEqual(resolved([...own, ...strangers]), [...own, undefined, undefined, undefined]);
  });

  it('complete a path from inside a folder, but not a bare name', () => {
    const roots = new Roots(files);
    assert.deepEqual([roots.complete('core/a.py'), roots.complete('a.py')], ['pkg/core/a.py', undefined]);
  });
});

describe('a trace', () => {
  const base = defs({ f: 0, g: 0, h: 0 });
  const grown = defs({ added: 1, more: 1 }) + base;
  const insertion = edit('a.py', 'def f():', `${defs({ added: 1, more: 1 })}def f():`);
  const follow = (...steps) => traceOver({ 'a.py': base }).follow(steps);
  const shaded = async (trace, text) =>
    (await trace.readRanges('a.py', text)).map(({ start, end, step }) => `${start}-${end}@${step}`).join(' ');

  it('maps bare line numbers back through the edits before them', async () => {
    assert.equal(await shaded(await follow(insertion, read('a.py', 10, 12)), base), '4-6@2');
  });

  it('believes the text shown over its numbers, after an edit that it could not follow', async () => {
    assert.equal(await shaded(await follow(view('a.py', grown, 10, 12)), base), '4-6@1');
  });

  it('places text with no numbers, and with its tabs expanded', async () => {
    const tail = read('a.py', undefined, undefined, ['\th_result = 0', '\treturn h_result']);
    assert.equal(await shaded(await follow(tail), base), '8-9@1');
  });

  it("credits no line of the base for a view of the solver's own code", async () => {
    const trace = await follow(view('a.py', grown, 1, 6), read('a.py', 13, 15));
    assert.equal(await shaded(trace, base), '7-9@2');
    assert.equal(await shaded(trace, grown), '1-6@1 13-15@2');
  });

  it('knows lines again that Git brought back', async () => {
    const emptied = step({ edits: [{ path: 'a.py', kind: 'write', content: defs({ f: 0 }) }] });
    const trace = await follow(emptied, view('a.py', base, 1, 9));
    assert.equal(await shaded(trace, base), '1-3@2 4-9@1');
  });

  it('opens a step where its lines are now, or at what replaced them', async () => {
    const hit = step({ seen: [{ path: 'a.py', line: 8, text: 'h_result = 0' }, { path: 'listed.py' }] });
    const trace = await follow(view('a.py', base, 5, 6), hit, edit('a.py', 'g_result = 0', 'g_result = 7'));
    const now = entries({ 'a.py': `import x\n${defs({ f: 0, g: 8, h: 0 })}` });
    assert.deepEqual((await Promise.all([1, 2, 3].map((at) => trace.placesOf(at, now)))).flat(), [
      { kind: 'read', path: 'a.py', range: { start: 6, end: 7 } },
      { kind: 'hit', path: 'a.py', range: { start: 9, end: 9 } },
      { kind: 'edit', path: 'a.py', range: { start: 6, end: 6 } },
    ]);
    assert.deepEqual(await trace.placesOf(1, entries({ 'a.py': undefined })), [
      { kind: 'read', path: 'a.py' },
    ]);
  });

  it('loads a file once while steps are appended, and starts over for other steps', async () => {
    const loaded = [];
    const trace = traceOver({ 'a.py': base }, loaded);
    const steps = [read('a.py', 1, 1), read('a.py', 3, 3)];
    assert.equal(await shaded(await trace.follow(steps.slice(0, 1)), base), '1-1@1');
    assert.equal(await shaded(await trace.follow(steps), grown), '7-7@1 9-9@2');
    assert.deepEqual(loaded, ['a.py']);
    assert.equal(await shaded(await trace.follow([read('a.py', 5, 5)]), base), '5-5@1');
  });

  it('places earlier steps once a later one gives the root away', async () => {
    const trace = traceOver({ 'a.py': base });
    const steps = [
      step({ edits: [{ path: '/w/new.py', kind: 'write', content: 'x' }] }),
      read('/w/a.py', 1, 1),
    ];
    assert.deepEqual((await trace.follow(steps.slice(0, 1))).readPaths, []);
    assert.deepEqual((await trace.follow(steps)).readPaths, ['new.py', 'a.py']);
  });

  it('finds just the lines that were shown, whatever was inserted, told or untold', async () => {
    const original = Array.from({ length: 40 }, (_, index) => `base_${index} = 1`);
    const action = fc.record({ at: fc.nat(99), count: fc.integer({ min: 1, max: 8 }), kind: fc.nat(2) });
    const property = fc.asyncProperty(fc.array(action, { maxLength: 15 }), async (actions) => {
      const [lines, steps, shown, doubtful] = [[...original], [], new Set(), new Set()];
      actions.forEach(({ at, count, kind }, serial) => {
        const from = at % lines.length;
        if (kind === 0) {
          const part = lines.slice(from, from + count);
          const old = part.filter((line) => original.includes(line));
          // One old line amid new ones may be taken for a coincidence.
          for (const line of old) (old.length === 1 && part.length > 2 ? doubtful : shown).add(line);
          return steps.push(read('a.py', from + 1, from + part.length, part));
        }
        const added = Array.from({ length: count }, (_, index) => `new_${serial}_${index} = 1`);
        if (kind === 1) steps.push(edit('a.py', lines[from], [...added, lines[from]].join('\n')));
        lines.splice(from, 0, ...added);
      });
      const text = original.join('\n');
      const ranges = await (await traceOver({ 'a.py': text }).follow(steps)).readRanges('a.py', text);
      assert.deepEqual(
        ranges
          .flatMap(({ start, end }) => original.slice(start - 1, end))
          .filter((line) => shown.has(line) || !doubtful.has(line)),
        original.filter((line) => shown.has(line)),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
