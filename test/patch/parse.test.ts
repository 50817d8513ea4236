import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { holdsDiff, patchWarnings, touchedPaths } from '../../src/patch/parse';
import { tempFolder } from '../support/folders';
import { changedFiles, entry, gitDiff, numstatPaths, tree } from './trees';

const HUNK = '@@ -1 +1 @@\n-a\n+b\n';
const edited = (path) => ({ oldPath: path, newPath: path, binary: false });

describe("a patch's headers", () => {
  for (const path of ['a b/c b/d.py', 'é 日本.py', 'tab\there', 'say "hi"\\', 'new\nline', 'a/b', 'end ']) {
    it(`reads the name ${JSON.stringify(path)} in every kind of header`, () => {
      const diff = (before, after) => changedFiles(gitDiff(tree(before), tree(after), ['-M']));
      assert.deepEqual(diff({ [path]: 'a\n' }, { [path]: 'b\n' }), [edited(path)]);
      assert.deepEqual(diff({ [path]: 'a' }, { [path]: entry('a', 'executable') }), [edited(path)]);
      assert.deepEqual(diff({}, { [path]: '' }), [{ newPath: path, binary: false }]);
      assert.deepEqual(diff({ [path]: '\0' }, {}), [{ oldPath: path, binary: true }]);
      assert.deepEqual(diff({ old: 'a' }, { [path]: 'a' }), [
        { oldPath: 'old', newPath: path, binary: false },
      ]);
    });
  }

  const PLAIN = {
    'dates after the names': [
      `--- a/x y.py\t2024-01-02 03:04:05.000 +0100\n+++ b/x y.py\t2024-01-02 03:04:06.000 +0100\n${HUNK}`,
      [edited('x y.py')],
    ],
    'no prefix and a backup suffix': [`--- x.py.orig\n+++ x.py\n${HUNK}`, [edited('x.py')]],
    'a suffix on the new name': [`--- x.py\n+++ x.py.new\n${HUNK}`, [edited('x.py')]],
    'a new file': ['--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+a\n', [{ newPath: 'x', binary: false }]],
    'a file dated to the epoch': [
      '--- a/x\t2024-01-02 03:04:05 +0000\n+++ b/x\t1969-12-31 16:00:00.000000000 -0800\n@@ -1 +0,0 @@\n-a\n',
      [{ oldPath: 'x', binary: false }],
    ],
    CRLF: [`diff --git a/x b/x\n--- a/x\n+++ b/x\n${HUNK}`.replaceAll('\n', '\r\n'), [edited('x')]],
    'prose and a fence around it': [`Here:\n\`\`\`diff\n--- a/x\n+++ b/x\n${HUNK}\`\`\`\n`, [edited('x')]],
    'content that looks like a header': [
      `--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- a/y\n+++ b/y\n@@ -5 +5 @@\n-a\n+b\n`,
      [edited('x')],
    ],
    'two files': [`--- a/x\n+++ b/x\n${HUNK}--- a/y\n+++ b/y\n${HUNK}`, [edited('x'), edited('y')]],
    'binary files that only differ': [
      'diff --git a/x b/x\nindex 1..2 100644\nBinary files a/x and b/x differ\n',
      [{ ...edited('x'), binary: true }],
    ],
  };
  for (const [name, [text, expected]] of Object.entries(PLAIN)) {
    it(`reads a diff with ${name} as Git does`, () => {
      const patch = Buffer.from(text);
      assert.deepEqual(changedFiles(patch), expected);
      assert.deepEqual(touchedPaths(patch), numstatPaths(patch));
      assert.deepEqual(patchWarnings(patch), []);
    });
  }

  it('still names the files of a patch that Git calls corrupt', () => {
    const patch = Buffer.from(
      `--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n-a\ndiff --git a/y b/y\n--- a/y\n+++ b/y\n${HUNK.trim()}`,
    );
    assert.deepEqual(touchedPaths(patch), ['x', 'y']);
  });

  it('finds no file in what is not a patch', () => {
    for (const text of ['', '\n', '# I could not solve this.', 'diff --git a/x b/x\n']) {
      assert.deepEqual(changedFiles(Buffer.from(text)), []);
    }
  });
});

describe('patchWarnings', () => {
  it('counts the lines that an understated hunk loses', () => {
    const patch = Buffer.from(
      `--- /dev/null\n+++ b/x\n@@ -0,0 +1,1 @@\n+a\n+b\n+c\n--- a/y\n+++ b/y\n${HUNK}`,
    );
    const [warning, ...others] = patchWarnings(patch);
    assert.equal(warning.code, 'understated-hunk');
    assert.match(warning.message, /of x .* last 2 changed lines/);
    assert.deepEqual(others, []);
    assert.deepEqual(touchedPaths(patch), ['x', 'y']);
  });

  it('does not take the signature of a mailed patch for lost lines', () => {
    assert.deepEqual(patchWarnings(Buffer.from(`--- a/x\n+++ b/x\n${HUNK}-- \n2.39.5\n`)), []);
  });
});

describe('holdsDiff', () => {
  it('is false for blanks, comments and prose', () => {
    for (const text of [
      '',
      ' \r\n',
      '# No patch generated\n',
      'I tried:\n- this\n+ that\n---\nSee the diff.',
    ]) {
      assert.equal(holdsDiff(Buffer.from(text)), false, text);
    }
  });

  it('is true for a broken diff', () => {
    const utf16 = Buffer.from('\ufeffdiff --git a/x b/x', 'utf16le');
    for (const text of [
      HUNK,
      'diff --git a/x',
      '*** Begin Patch',
      utf16,
      JSON.stringify(`--- a/x\n+++ b/x\n${HUNK}`),
    ]) {
      assert.equal(holdsDiff(Buffer.from(text)), true, String(text));
    }
  });

  it('is true for whatever Git or GNU patch applies', () => {
    const cwd = tempFolder({ x: 'a\n' });
    const succeeds = (input, command, ...args) => {
      const { status, error } = spawnSync(command, args, { cwd, input });
      assert.ifError(error);
      return status === 0;
    };
    const heading = fc.constantFrom(
      '',
      'Index: a/x\n',
      'Index:a/x\n',
      '--- a/x\n',
      '- --- a/x\n',
      '+++ b/x\n',
      '*** a/x\n--- b/x\n',
      'diff --git a/x b/x\n',
      '# x\n',
    );
    const body = fc.constantFrom(
      HUNK,
      '1c1\n< a\n---\n> b\n',
      '***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n',
      'old mode 100644\nnew mode 100755\n',
    );
    const texts = fc
      .tuple(fc.constantFrom('', 'Hello\n'), heading, body, fc.constantFrom('', '  ', '\t', 'X'))
      .map(([prose, ...parts]) => prose + (parts[0] + parts[1]).replace(/^(?=.)/gm, parts[2]));
    const applied = fc
      .sample(texts, { seed: 1, numRuns: 120 })
      .filter(
        (text) =>
          succeeds(text, 'patch', '--dry-run', '--batch', '-p1') || succeeds(text, 'git', 'apply', '--check'),
      );
    assert.ok(applied.length > 30);
    assert.deepEqual(
      applied.filter((text) => !holdsDiff(Buffer.from(text))),
      [],
    );
  });
});
