import assert from 'node:assert/strict';
import { interpretCommand } from '../../src/trajectory/shell/interpret';
import { lines, numbered, told } from './steps';

const run = (command, output = '', exitCode = 0, more = {}) =>
  interpretCommand({ command, output, exitCode, cwd: '/repo', root: '/repo', ...more });

/** Each case is a command, its output, what it did, and its exit status. */
function cases(title, table) {
  describe(title, () => {
    for (const [command, output, expected, exitCode] of table) {
      it(`${command.replaceAll('\n', '⏎')} → ${expected || 'nothing'}`, async () => {
        assert.equal(told(await run(command, output, exitCode)), expected);
      });
    }
  });
}

const DIFF = 'diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -4,3 +4,3 @@\n x\n-y\n+z\n w\n';
const PATCHER = "text = open('a.py').read()\nopen('a.py', 'w').write(text + 'x')";

cases('Shell commands that show files', [
  ['cat a.py', lines(1, 3), 'read a.py:1-3'],
  ['cat -n /repo/src/a.py', numbered(1, 4), 'read src/a.py:1-4'],
  ['cat "my file.py" 2>/dev/null', lines(1, 2), 'read my file.py:1-2'],
  ['cat < a.py', lines(1, 2), 'read a.py:1-2'],
  ["sed -n '10,200p' a.py", lines(10, 14), 'read a.py:10-14'],
  ["sed -n '900,950p' a.py", '', ''],
  ["sed -n '7,8p;2,+1p' a.py", lines(1, 4), 'read a.py:2-3, read a.py:7-8'],
  ["sed -n '/def f/,/^$/p' a.py", lines(1, 3), 'read a.py:?'],
  ["nl -ba a.py | sed -n '5,7p'", numbered(5, 7), 'read a.py:5-7'],
  ["sed -n '5,7p' a.py | cat -n", numbered(1, 3), 'read a.py:5-7'],
  ['nl a.py | head -3', `${numbered(1, 1)}       \n${numbered(2, 2)}`, 'read a.py:1-3'],
  ['head -n 20 a.py | tail -n 5', lines(16, 20), 'read a.py:16-20'],
  ['tail -n +30 a.py | head -2', lines(30, 31), 'read a.py:30-31'],
  ['tail -5 a.py', lines(1, 5), 'read a.py:?'],
  ['cat -n a.py | tail -2', numbered(98, 99), 'read a.py:98-99'],
  ["awk 'NR>=4 && NR<6' a.py", lines(4, 5), 'read a.py:4-5'],
  [`awk 'NR==4,NR==5 {print NR": "$0}' a.py`, '4: x\n5: y\n', 'read a.py:4-5'],
  [
    'head -2 src/*.py',
    '==> src/a.py <==\nx\ny\n\n==> src/b.py <==\nz\n',
    'read src/a.py:1-2, read src/b.py:1-1',
  ],
  ['git diff', DIFF, 'read a.py:4-6'],
  ['git -C lib diff HEAD -- a.py', DIFF, 'read lib/a.py:4-6'],
  ["git show HEAD:a.py | sed -n '3,4p'", lines(3, 4), 'read a.py:3-4'],
  ['cat a.py | wc -l', '30\n', ''],
  ['cat a.py > /dev/null', '', ''],
]);

cases('Several shell commands with one output', [
  ["sed -n '1,2p' a.py && sed -n '5,7p' b.py", lines(1, 5), 'read a.py:1-2, read b.py:5-7'],
  ["cat a.py; echo '--- b'; cat b.py", `${lines(1, 2)}--- b\n${lines(1, 3)}`, 'read a.py:1-2, read b.py:1-3'],
  ['cat -n a.py; cat -n b.py', numbered(1, 3) + numbered(1, 2), 'read a.py:1-3, read b.py:1-2'],
  ['cat a.py; grep -n x b.py', `${lines(1, 2)}7:x\n`, 'read a.py:1-2, saw b.py:7'],
  ['grep -n x a.py; grep -n x b.py', '9:x\n2:x\n', 'saw a.py:9, saw b.py:2'],
  [
    'for f in a b; do echo "# $f"; cat src/$f.py; done',
    '# a\nx\n# b\ny\nz\n',
    'read src/a.py:1-1, read src/b.py:1-2',
  ],
  ['head -1 {a,b}.py', '==> a.py <==\nx\n\n==> b.py <==\ny\n', 'read a.py:1-1, read b.py:1-1'],
  ['F=src/a.py; cat "$F"', 'x\n', 'read src/a.py:1-1'],
  ['cd src && cat ../a.py', 'x\n', 'read a.py:1-1'],
  ['(cd src; true); cat a.py', 'x\n', 'read a.py:1-1'],
  [`/bin/bash -lc "cd src && sed -n '2,3p' a.py"`, lines(2, 3), 'read src/a.py:2-3'],
  ['cat a.py 2>/dev/null || echo none', 'none\n', ''],
]);

cases('Shell commands that search', [
  ['grep -rn x src', 'src/a.py:3:x = 1\nsrc/b.py:9:x: int\n', 'saw src/a.py:3, saw src/b.py:9'],
  ['grep x a.py', 'else: x\n', 'saw a.py'],
  ['grep -n x a.py', '', '', 1],
  ['grep -n -A1 x a.py', '3:x\n4-y\n--\n9:x\n', 'read a.py:3-4, read a.py:9-9, saw a.py:3, saw a.py:9'],
  ['rg -n -B1 x', 'my-a.py-2-d[1:2:3]\nmy-a.py:3:x\n', 'read my-a.py:2-3, saw my-a.py:3'],
  ['rg -n x', 'src/a.py\n3:x\n\nb.py\n4:x\n', 'saw src/a.py:3, saw b.py:4'],
  ['cat a.py | grep -n x', '3:x\n', 'saw a.py:3'],
  ['git grep -n x', 'a.py:3:x\n', 'saw a.py:3'],
  ["find . -name '*.py' | xargs grep -l x | head", './src/a.py\n', 'saw src/a.py'],
  ["find . -name '*.py' | xargs grep -l x", '', '', 123],
  ['ls src', 'a.py  b.py\n', 'saw src/a.py, saw src/b.py'],
  ['ls -l src/a.py', '-rw-r--r-- 1 me me 12 Jan  3 10:00 src/a.py\n', 'saw src/a.py'],
]);

cases('Shell commands that write', [
  ["cd src && cat > a.py <<'EOF'\ncat b.py\nEOF", '', 'write src/a.py'],
  ['echo x | tee -a a.py', 'x\n', 'change a.py'],
  ["sed -i.bak 's/a/b/' a.py b.py", '', 'change a.py, change b.py'],
  ["perl -pi -e 's/a/b/' a.py", '', 'change a.py'],
  ['mv a.py b.py', '', 'write b.py, delete a.py'],
  [`git apply <<'EOF'\n${DIFF}EOF`, '', 'change a.py'],
  [`cat > fix.diff <<'EOF'\n${DIFF}EOF\npatch -p1 < fix.diff`, '', 'write fix.diff, change a.py'],
  ["cat > f.sh <<'EOF'\nsed -i 1d a.py\nEOF\nbash f.sh", '', 'write f.sh, change a.py'],
  ['git checkout -- a.py', '', 'revert a.py'],
]);

cases('Shell commands that fail', [
  [
    'cat a.py b.py',
    `cat: a.py: No such file or directory\n${lines(1, 2)}`,
    'read b.py:1-2, no a.py, failed',
    1,
  ],
  ['cat a.py | head', 'cat: a.py: No such file or directory\n', 'no a.py, failed'],
  ['cat log.txt', 'cat: other.py: No such file or directory\n', 'read log.txt:1-1'],
  ['cd lib && rm a.py', 'bash: line 1: cd: lib: No such file or directory\n', 'no lib, failed', 1],
  [
    "sed -i 's/a' a.py",
    "sed: -e expression #1, char 3: unterminated `s' command\n",
    'could not edit a.py, failed',
    1,
  ],
  [
    "sed -n 1p a.py && sed -n '1,' b.py",
    "x\nsed: -e expression #1, char 2: unexpected `,'\n",
    'read a.py:1-1, failed',
    1,
  ],
  [
    'echo x > lib/a.py',
    'bash: lib/a.py: No such file or directory\n',
    'could not edit lib/a.py, no lib/a.py, failed',
    1,
  ],
  [`git apply <<'EOF'\n${DIFF}EOF`, 'error: patch failed: a.py:4\n', 'could not edit a.py, failed', 1],
  ['grep -q x a.py && sed -i 1d a.py', '', '', 1],
  ['pytest', 'bash: pytest: command not found\n', 'failed', 127],
  ["cat 'a.py", "bash: -c: line 1: unexpected EOF while looking for matching `''\n", 'failed', 2],
]);

cases('Shell commands that check', [
  ['cd tests && python3.11 -m pytest -k slow test_a.py::test_b', '', 'tests tests/test_a.py::test_b pass'],
  ['timeout 60 pytest', '', 'tests fail', 1],
  ['pytest 2>&1 | tail -1', '=== 1 failed, 2 passed in 0.1s ===\n', 'tests fail'],
  ['pytest | head -1', 'collecting\n', 'tests ran'],
  ['pytest --version', 'pytest 8\n', ''],
  ['./tests/runtests.py --parallel 1 forms', 'OK\n', 'tests forms pass'],
  ['go test ./... -run TestA', '', 'tests pass'],
  ['mvn -q test -Dtest=CartTest', '', 'tests CartTest pass'],
  ['cargo build', '', 'build fail', 101],
  ['python repro.py; true', 'Traceback (most recent call last):\n', 'script repro.py fail'],
  ['python -c "import shop; print(shop.total())"', '3\n', 'script pass'],
]);

cases('Shell commands that may find the answer', [
  ['git log --oneline -5', 'abc1234 Fix\n', 'history'],
  ['git show abc1234', DIFF, 'saw a.py, history'],
  ['git diff origin/main', '', 'history'],
  ['git status --short', ' M a.py\n', 'saw a.py'],
  ['curl -s https://example.org/fix.diff', '', 'network'],
  ['curl http://localhost:8000/', '', ''],
  ['pip download shop==2.0', '', 'network'],
  ['pip install -e . pytest', '', ''],
]);

cases('Shell commands that cannot be followed', [
  [`python -c "print(open('a.py').read())"`, 'x\n', 'uninterpreted'],
  [`python - <<'EOF'\n${PATCHER}\nEOF`, '', 'change a.py, uninterpreted'],
  [`python - <<'EOF'\n${PATCHER}\nEOF`, 'Pattern not found\n', 'uninterpreted'],
  ["awk '{print $2}' a.py", 'x\n', 'uninterpreted'],
  ['cat src/*.py', 'x\n', 'uninterpreted'],
  ['cat $(git ls-files)', 'x\n', 'uninterpreted'],
  ['for f in *.py; do cat $f; done', 'x\n', 'uninterpreted'],
  ["grep -rl x . | xargs sed -i 's/x/y/'", '', 'uninterpreted'],
  ['if [ -f a.py ]; then sed -i 1d a.py; fi', '', 'uninterpreted'],
  ['vim a.py', '', 'uninterpreted'],
  ['echo ==; cat a.py', '==\nx\n', 'uninterpreted'],
]);

describe('A shell command', () => {
  it('keeps the lines that it showed, without numbers, colours or carriage returns', async () => {
    const { reads } = await run('cat -n a.py', '     1\t\x1b[1mdef\x1b[0m f():\r\n     2\t\tpass\r\n');
    assert.deepEqual(reads, [{ path: 'a.py', start: 1, end: 2, lines: ['def f():', '\tpass'] }]);
  });

  it('leaves out what was cut, and places the rest only if the length is known', async () => {
    const output = `${lines(1, 2)}li…40 tokens truncated…ne 8\n${lines(9, 10)}`;
    assert.equal(told(await run('cat a.py', output)), 'read a.py:1-2, read a.py:?');
    assert.equal(told(await run('cat a.py', output, 0, { totalLines: 10 })), 'read a.py:1-2, read a.py:9-10');
  });

  it('falls back on the ranges asked for when nothing parts two files', async () => {
    const { reads } = await run("sed -n '1,4p' a.py; sed -n '1,99p' b.py", lines(1, 6));
    assert.deepEqual(reads, [
      { path: 'a.py', start: 1, end: 4 },
      { path: 'b.py', start: 1, end: 6 },
    ]);
  });

  it('keeps the text of a here-document, and the place of an edit by line', async () => {
    const { edits } = await run(
      "N=1; cat <<EOF > a.py\n  x = $N\n\n  y = \\$z\nEOF\nsed -i '3a\\    z' b.py",
    );
    assert.deepEqual(edits, [
      { path: 'a.py', kind: 'write', content: '  x = 1\n\n  y = $z\n' },
      { path: 'b.py', kind: 'change', replacements: [{ after: '    z', start: 4, end: 3 }] },
    ]);
  });

  it('is read whatever scraps of shell it is made of', async () => {
    const scraps = [
      'cat a',
      'sed -n',
      '|',
      '&&',
      ';',
      '(',
      ')',
      '<<E\n',
      '\nE\n',
      '"',
      "'",
      '$(',
      '>',
      'for x in a b; do',
      'done',
      'bash -c',
      'xargs',
      'git',
      'env',
    ];
    let seed = 1;
    const pick = () => scraps[(seed = (seed * 48271) % 2147483647) % scraps.length];
    for (let round = 0; round < 300; round++) {
      const command = Array.from({ length: 7 }, pick).join(' ');
      for (const { start = 1, end = start } of (await run(command, lines(1, 3))).reads)
        assert.ok(start <= end, command);
    }
  });
});
