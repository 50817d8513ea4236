import assert from 'node:assert/strict';
import fc from 'fast-check';
import { applyPatch } from '../../src/patch/apply';
import { diffFiles } from '../../src/patch/diff';
import { fitPatch, pathsNeeded } from '../../src/patch/fit';
import { formatWarnings } from '../../src/patch/format';
import { explainRejection } from '../../src/patch/misfits';
import { holdsDiff, patchWarnings } from '../../src/patch/parse';
import { studyPatch } from '../../src/patch/repair/study';
import { change, mangledPatch, manglings } from './mangle';
import { entry, tree } from './trees';

/** What `fitPatch` does once Git has refused. It starts no process, so it can be run thousands of times. */
async function repaired(patch, before) {
  const { changes, files, strays } = await studyPatch(patch, tree(before), {});
  const isWhole =
    strays.length === 0 &&
    [...files, ...files.flatMap(({ hunks }) => hunks)].every(({ refusal }) => !refusal);
  return { changes, isWhole };
}

const linesOf = (text) => text.toString().split(/(?<=\n)/);

describe('a true patch, mangled', () => {
  it('gives the true result or a misfit', async () => {
    let wholes = 0;
    await fc.assert(
      fc.asyncProperty(change, manglings, async (files, names) => {
        const { changes, isWhole } = await repaired(mangledPatch(files, names), files.before);
        if (isWhole) assert.deepEqual(changes, tree(files.after));
        if (isWhole) wholes++;
      }),
      { seed: 1, numRuns: 1000 },
    );
    assert.ok(wholes > 850, `Only ${wholes} were repaired.`);
  });

  it('is always repaired when only its wrapping is at fault', async () => {
    const wrappings = fc.subarray(['unprefix', 'indent', 'fence', 'crlf', 'blank', 'unend']);
    await fc.assert(
      fc.asyncProperty(change, wrappings, async (files, names) => {
        const expected = { changes: tree(files.after), isWhole: true };
        assert.deepEqual(await repaired(mangledPatch(files, names), files.before), expected);
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  it('follows its lines when others have come before them', async () => {
    await fc.assert(
      fc.asyncProperty(change, manglings, fc.integer({ min: 1, max: 9 }), async (files, names, count) => {
        const shifted = (side) =>
          Object.fromEntries(
            Object.entries(side).map(([path, text]) => [path, '# new\n'.repeat(count) + text]),
          );
        const { changes, isWhole } = await repaired(mangledPatch(files, names), shifted(files.before));
        if (isWhole) assert.deepEqual(changes, tree(shifted(files.after)));
      }),
      { seed: 3, numRuns: 500 },
    );
  });

  it('adds no half line when it is cut off before its last', async () => {
    await fc.assert(
      fc.asyncProperty(change, fc.nat(), async (files, cut) => {
        const patch = mangledPatch(files);
        const kept = patch.subarray(0, cut % patch.length);
        // Nothing tells half of a hunk's last line from a whole one.
        fc.pre(!/^[^\n]*\n(diff|@@ -|$)/.test(patch.subarray(kept.length).toString()));
        for (const [path, { content }] of (await repaired(kept, files.before)).changes) {
          const known = linesOf(files.before[path] + files.after[path]);
          assert.deepEqual(
            linesOf(content).filter((line) => line && !known.includes(line)),
            [],
          );
        }
      }),
      { seed: 4, numRuns: 500 },
    );
  });

  it('is explained and marked as repaired exactly when Git rejects it', async () => {
    await fc.assert(
      fc.asyncProperty(change, manglings, async (files, names) => {
        const [patch, base] = [mangledPatch(files, names), tree(files.before)];
        const [byGit, fit, objections] = await Promise.all([
          applyPatch(patch, base).catch(() => undefined),
          fitPatch(patch, base),
          explainRejection(patch, base),
        ]);
        assert.equal(objections.length === 0, byGit !== undefined);
        if (byGit) assert.deepEqual(fit, { changes: byGit, repairs: [], misfits: [] });
        else assert.ok(fit.repairs.length + fit.misfits.length > 0);
      }),
      { seed: 5, numRuns: 25 },
    );
  });
});

describe('any text', () => {
  const readAll = async (patch, before) => {
    holdsDiff(patch);
    patchWarnings(patch);
    formatWarnings(patch);
    const paths = pathsNeeded(patch);
    for (const path of paths) assert.doesNotMatch(path, /^$|^\/|(^|\/)(\.\.|\.git)(\/|$)/);
    const { changes } = await repaired(patch, before);
    for (const path of changes.keys()) assert.ok(paths.includes(path), path);
    return changes;
  };

  it('is read without an error, and changes only safe paths that were asked for', async () => {
    const piece = fc.constantFrom(
      ...[
        'diff --git a/x b/x',
        'diff --git "a/\\303" b/',
        '--- a/x',
        '+++ b/x',
        '--- /dev/null',
        '+++ /dev/null',
      ],
      ...[
        '--- a/x\n+++ b/x',
        '--- /dev/null\n+++ b/../y',
        '--- /dev/null\n+++ /testbed/.git/y',
        '--- \n+++ ',
      ],
      ...[
        '@@ -1 +1 @@',
        '@@ -0,0 +1 @@',
        '@@ -99999999999999999999,9999999999 +1,0 @@',
        '@@',
        '-a',
        '+b',
        ' a',
        'a',
      ],
      ...[
        'new file mode 120000',
        'deleted file mode 100644',
        'rename from x',
        'rename to /y',
        'copy from x',
        'copy to y',
      ],
      ...[
        '',
        '\r',
        '```',
        '\\ No newline at end of file',
        'Binary files a and b differ',
        '*** Add File: y',
        '\0',
      ],
    );
    const text = fc
      .array(piece, { maxLength: 14, size: 'max' })
      .map((lines) => Buffer.from(lines.join('\n')));
    await fc.assert(
      fc.asyncProperty(fc.oneof(text, text, fc.uint8Array().map(Buffer.from)), async (patch) => {
        await readAll(patch, { x: 'a\n' });
      }),
      { seed: 6, numRuns: 3000 },
    );
  });

  // A quadratic step would take hours on each of these.
  const MANY = 200_000;
  const HEADER = '--- a/x\n+++ b/x\n';
  const HUGE = {
    'spaces in its names': `diff --git ${' '.repeat(MANY)}x\n--- ${' '.repeat(MANY)}x\n+++ x\n@@ -1 +1 @@\n-b\n`,
    'one line over and over': `${HEADER}@@\n${' a\n'.repeat(MANY / 2)}-b\n`,
    'hunks that could go anywhere': HEADER + '@@\n a\n+b\n a\n'.repeat(MANY / 10),
    'blank lines': `${HEADER}@@ -1 +1 @@\n-b\n+c\n${'\n'.repeat(MANY)}.`,
  };
  for (const [name, text] of Object.entries(HUGE)) {
    it(`is refused in good time with ${name}`, async () => {
      assert.deepEqual(await readAll(Buffer.from(text), { x: 'a\n'.repeat(MANY) }), new Map());
    });
  }
});

describe('diffFiles', () => {
  it('writes a patch that gives exactly the files after', async () => {
    const content = fc.array(fc.constantFrom('a\n', 'b \r\n', '\n', 'é', '\0'), { minLength: 1 });
    const file = fc
      .tuple(content, fc.constantFrom('file', 'executable', 'link'))
      .map(([parts, kind]) => entry(kind === 'link' ? `to${parts.length}` : parts.join(''), kind));
    const files = fc.dictionary(fc.constantFrom('a', 'b c', 'd/é', '.gitattributes'), file).map(tree);
    await fc.assert(
      fc.asyncProperty(files, files, async (before, after) => {
        fc.pre([before, after].every((side) => side.get('.gitattributes')?.kind !== 'link'));
        const changes = new Map([...before.keys(), ...after.keys()].map((path) => [path, after.get(path)]));
        const applied = await applyPatch(await diffFiles(before, changes), before);
        assert.deepEqual(new Map([...new Map([...before, ...applied])].filter(([, each]) => each)), after);
      }),
      { seed: 7, numRuns: 12 },
    );
  });

  it('leaves out the paths that it is not given', async () => {
    const patch = await diffFiles(tree({ a: 'x\n', b: 'y\n' }), tree({ a: 'z\n' }));
    assert.deepEqual(pathsNeeded(patch), ['a']);
  });
});
