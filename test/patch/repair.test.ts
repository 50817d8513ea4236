import assert from 'node:assert/strict';
import { applyPatch } from '../../src/patch/apply';
import { fitPatch, pathsNeeded } from '../../src/patch/fit';
import { formatWarnings } from '../../src/patch/format';
import { explainRejection } from '../../src/patch/misfits';
import { entry, gitDiff, tree } from './trees';

const CART = `import math

def total(items):
    """Adds up the prices."""
    amount = 0
    for item in items:
        amount += item.price
    amount = round(amount)
    return amount

def count(items):
    return len(items)
`;
const FIXED = CART.replace('item.price', 'item.price * item.count');
const HEADER = '--- a/shop/cart.py\n+++ b/shop/cart.py\n';
const HUNK = `@@ -4,7 +4,7 @@
     """Adds up the prices."""
     amount = 0
     for item in items:
-        amount += item.price
+        amount += item.price * item.count
     amount = round(amount)
     return amount
 \n`;
const PATCH = HEADER + HUNK;
const IMPORT = '@@ -1,2 +1,2 @@\n-import math\n+import cmath\n \n';
const NEW_FILE = '--- /dev/null\n+++ b/shop/tax.py\n@@ -0,0 +1,2 @@\n+RATE = 1\n+FREE = 0\n';

const crlf = (text) => text.replaceAll('\n', '\r\n');
const cart = (content) => ({ 'shop/cart.py': content });

/** As callers do, it reads only the files that `pathsNeeded` names. */
async function study(text, files = cart(CART), options = {}) {
  const patch = Buffer.from(text);
  const base = new Map([...tree(files)].filter(([path]) => pathsNeeded(patch).includes(path)));
  const [fit, objections] = await Promise.all([
    fitPatch(patch, base, options),
    explainRejection(patch, base, options),
  ]);
  return { ...fit, objections, causes: objections.map(({ reason }) => reason).join('\n') };
}

describe('a patch that can be repaired', () => {
  const CASES = {
    'CRLF line ends': {
      patch: crlf(PATCH),
      cause: /has CRLF line ends/,
      repairs: ['removed CRLF line ends'],
    },
    'LF for a CRLF file': {
      patch: PATCH,
      before: cart(crlf(CART)),
      after: cart(crlf(FIXED)),
      cause: /file has CRLF line ends/,
      repairs: ['gave new lines the CRLF ends of their file'],
    },
    "CRLF that is the file's own, and no final newline": {
      patch: crlf(PATCH).slice(0, -2),
      before: cart(crlf(CART)),
      after: cart(crlf(FIXED)),
      cause: /^The patch has no final newline[^.]*\.$/,
      repairs: ['added the final newline'],
    },
    "CRLF on top of the file's own": {
      patch: crlf(HEADER + HUNK.replace(/(?<!@@)\n/g, '\r\n')),
      before: cart(crlf(CART)),
      after: cart(crlf(FIXED)),
      cause: /has CRLF line ends/,
      repairs: ['removed CRLF line ends'],
    },
    'its blank last line trimmed': {
      patch: `${PATCH.trimEnd()}\n`,
      cause: /blank context lines .* trimmed/,
      repairs: ['restored the blank lines trimmed from its end'],
    },
    'UTF-16': {
      patch: Buffer.from(`\ufeff${PATCH}`, 'utf16le'),
      cause: /UTF-16/,
      repairs: ['converted it to plain UTF-8'],
    },
    'a byte order mark': {
      patch: `\ufeff${PATCH}`,
      cause: /byte order mark/,
      repairs: ['converted it to plain UTF-8'],
    },
    'JSON escapes': {
      patch: JSON.stringify(PATCH),
      cause: /one line/,
      repairs: ['decoded its JSON escapes'],
    },
    'colour codes': {
      patch: gitDiff(tree(cart(CART)), tree(cart(FIXED)), ['--color']),
      cause: /colour codes/,
      repairs: ['removed colour codes'],
    },
    'an indent': {
      patch: PATCH.replace(/^(?=.)/gm, '    '),
      cause: /indented/,
      repairs: ['removed its indentation'],
    },
    'fences and prose between its hunks': {
      patch: `Here:\n\`\`\`diff\n${HEADER}${IMPORT}\`\`\`\nThen:\n\`\`\`diff\n${HUNK}\`\`\`\n\n- Counts items.\n`,
      after: cart(FIXED.replace('math', 'cmath')),
      cause: /comes between the hunks/,
      repairs: ['removed text between hunks'],
    },
    'a header that overstates, in a fence': {
      patch: `\`\`\`diff\n${PATCH.replace('-4,7 +4,7', '-40,9 +40,10')}\`\`\``,
      cause: /miscounts.* 7 old and 7 new lines/,
      repairs: ['recounted hunks'],
    },
    'a second patch joined to its last line': {
      patch:
        PATCH.replace('-4,7 +4,7', '-4,6 +4,6').trim() +
        gitDiff(tree({}), tree({ 'shop/tax.py': 'RATE = 1\nFREE = 0\n' })),
      after: { ...cart(FIXED), 'shop/tax.py': 'RATE = 1\nFREE = 0\n' },
      cause: /joined to the end of the line/,
      repairs: ['gave headers their own lines'],
    },
    'CR line ends': {
      patch: PATCH.replaceAll('\n', '\r'),
      cause: /CR alone/,
      repairs: ['replaced CR line ends'],
    },
    'spaces after its paths': {
      patch: PATCH.replaceAll('.py', '.py  '),
      cause: /followed by spaces/,
      repairs: ['removed spaces after paths'],
    },
    'a header that understates': {
      patch: PATCH.replace('-4,7 +4,7', '-4,3 +4,4'),
      cause: /miscounts/,
      repairs: ['recounted hunks'],
    },
    'a bare header': {
      patch: PATCH.replace(/@@.*/, '@@ ... @@'),
      cause: /line numbers/,
      repairs: ['numbered hunks'],
    },
    'no hunk header': {
      patch: PATCH.replace(/@@.*\n/, ''),
      cause: /line numbers/,
      repairs: ['numbered hunks'],
    },
    'context without its leading space': {
      patch: PATCH.replace(/^ /gm, ''),
      cause: /lost their leading space/,
      repairs: ['restored the leading space of context lines'],
    },
    'no prefixes, and a namesake where Git looks': {
      patch: (PATCH + NEW_FILE).replace(/ [ab]\//g, ' '),
      before: { ...cart(CART), 'cart.py': 'other\n' },
      after: { ...cart(FIXED), 'shop/tax.py': 'RATE = 1\nFREE = 0\n' },
      cause: /lacks its `a\/` or `b\/` prefix/,
      repairs: ['added the a/ and b/ prefixes'],
    },
    ...Object.fromEntries(
      [' /testbed/', ' $1/testbed/', ' $1//testbed/', ' /workspace/shop__1.0/'].map((root) => [
        `paths in${root.replace('$1', 'a')}`,
        {
          patch: PATCH.replace(/ ([ab])\//g, root),
          cause: /container's root/,
          repairs: ['made paths relative to the repository'],
        },
      ]),
    ),
    'only a diff --git line for a header': {
      patch: `diff --git a/shop/cart.py b/shop/cart.py\n${HUNK}`,
      cause: /header lacks/,
      repairs: ['completed file headers'],
    },
    'other whitespace in its context': {
      patch: PATCH.replace('amount = 0', 'amount  =  0 '),
      cause: /in whitespace/,
      repairs: ['ignored differences in whitespace'],
    },
    'a newline that the file lacks': {
      patch: `${HEADER}@@ -11,2 +11,3 @@\n def count(items):\n     return len(items)\n+# End\n`,
      before: cart(CART.trimEnd()),
      after: cart(`${CART}# End\n`),
      cause: /whether the file ends with a newline/,
      repairs: ["ignored a difference in a file's final newline"],
    },
    'context that needs fuzz': {
      patch: PATCH.replace('Adds up', 'Sums'),
      cause: /expects `"""Sums the prices."""`, but line 4 is `"""Adds up the prices."""`/,
      repairs: ['ignored context that differs'],
    },
    'no context after its change': {
      patch: HEADER + HUNK.replace('-4,7 +4,7', '-4,4 +4,4').replace(/(?<=count\n)[^]*/, ''),
      cause: /no context after it/,
      repairs: ['placed hunks by their context alone'],
    },
    'hunks that share context': {
      patch: `${HEADER}@@ -1,4 +1,4 @@\n-import math\n+import cmath\n \n def total(items):\n     """Adds up the prices."""\n${HUNK}`,
      after: cart(FIXED.replace('math', 'cmath')),
      cause: /shares context/,
      repairs: ['joined hunks that overlap'],
    },
    "Codex's envelope": {
      patch:
        `*** Begin Patch\n*** Update File: shop/cart.py\n*** Move to: cart.py\n@@ class Cart\n${HUNK.replace(/@@.*/, '@@ def total')}` +
        '*** Add File: tax.py\n+RATE = 1\n*** Delete File: old.py\n*** End Patch',
      before: { ...cart(CART), 'old.py': 'x\n' },
      after: { ...cart(undefined), 'cart.py': FIXED, 'tax.py': 'RATE = 1\n', 'old.py': undefined },
      cause: /^The patch is in the `\*\*\* Begin Patch` format[^\n]*$/,
      repairs: ['converted it from the `*** Begin Patch` format'],
    },
  };
  for (const [name, { patch, before, after = cart(FIXED), cause, repairs }] of Object.entries(CASES)) {
    it(`has ${name}`, async () => {
      const found = await study(patch, before);
      assert.match(found.causes, cause);
      assert.deepEqual(found.misfits, []);
      assert.deepEqual(found.repairs, repairs);
      assert.deepEqual(
        found.changes,
        new Map(Object.entries(after).map(([path, text]) => [path, text && entry(text)])),
      );
    });
  }

  it('keeps its renames, modes, links, empty files and binary data', async () => {
    const before = { 'a b': CART, run: 'x\n', gone: 'y\n', empty: '', image: '\0a' };
    const after = {
      é: FIXED,
      run: entry('x\n', 'executable'),
      link: entry('run', 'link'),
      image: '\0b',
      z: '\0c',
    };
    const patch = gitDiff(tree(before), tree(after), ['-M']);
    const { changes, misfits } = await study(crlf(patch.toString()).trim(), before);
    assert.deepEqual(misfits, []);
    assert.deepEqual(changes, await applyPatch(patch, tree(before)));
  });
});

describe('a patch that cannot be repaired', () => {
  const TWICE = `# Carts\n${CART}${CART}`;
  const CASES = {
    'removes a line that is not there': {
      patch: PATCH.replace('-        amount += item.price', '-        amount += item.cost'),
      reason: /removes `amount \+= item.cost`, but line 7 is `amount \+= item.price`/,
    },
    'differs next to its change': { patch: PATCH.replace('in items', 'in things'), reason: /but line 6 is/ },
    'is indented otherwise': {
      patch: PATCH.replaceAll('    ', '\t').replace(/^\t /gm, ' \t'),
      reason: /Line 4 is indented by 4 spaces in the file, and by 1 tab in the hunk/,
    },
    'is for another file': { patch: PATCH, before: cart('other\n'), reason: /No line that could place/ },
    'is already applied': { patch: PATCH, before: cart(FIXED), reason: /already has this change/ },
    'is already applied, and fits a copy of the code': {
      patch: crlf(PATCH),
      before: cart(FIXED + CART),
      reason: /already has this change/,
    },
    'has already added its last line': {
      patch: `${HEADER}@@ -12 +12,2 @@\n     return len(items)\n+# End\n`,
      before: cart(`${CART}# End\n`),
      reason: /already has this change/,
    },
    'fits in two places': {
      patch: crlf(PATCH),
      before: cart(TWICE),
      reason: /at line 5 and at line 17/,
      cause: /CRLF/,
    },
    'needs fuzz in two places': {
      patch: PATCH.replace('Adds up', 'Sums'),
      before: cart(TWICE),
      reason: /Sums/,
    },
    'has no context': { patch: `${HEADER}@@\n+x = 1\n`, reason: /no context/ },
    'meets mixed line ends': {
      patch: PATCH,
      before: cart(CART.replace('0\n', '0\r\n')),
      reason: /mixes CRLF and LF/,
    },
    'may have lost the space before a plus': {
      patch: '--- a/list\n+++ b/list\n@@\n+ one\ntwo\n-three\n+3\nfour\n',
      before: { list: '+ one\ntwo\nthree\nfour\n' },
      reason: /`\+ one` may be a change, or context/,
    },
    'creates a file that exists': {
      patch: NEW_FILE,
      before: { 'shop/tax.py': 'RATE = 2\n' },
      reason: /creates this file, but it already exists/,
    },
    'creates a file with unmarked lines': {
      patch: NEW_FILE.replace('+RATE', 'RATE'),
      reason: /lack their `\+`/,
    },
    'edits a file that is missing': {
      patch: PATCH,
      before: {},
      reason: /edits this file, but it does not exist/,
    },
    'edits a link': { patch: PATCH, before: cart(entry('other.py', 'link')), reason: /symbolic link/ },
    'deletes less than the file holds': {
      patch: gitDiff(tree(cart('import math\n')), tree({})),
      reason: /not what the file holds/,
    },
    'has a binary stub': {
      patch:
        'diff --git a/x.png b/x.png\nnew file mode 100644\nindex 0000000..1234567\nBinary files /dev/null and b/x.png differ\n',
      reason: /without `--binary`/,
    },
    'has binary data for other content': {
      patch: gitDiff(tree({ x: '\0a' }), tree({ x: '\0b' })),
      before: { x: '\0c' },
      reason: /binary data/,
    },
    'is cut off in a change': { patch: PATCH.slice(0, PATCH.indexOf(' * item')), reason: /cut off/ },
    'is cut off in its context': { patch: PATCH.slice(0, PATCH.indexOf('und(')), reason: /cut off/ },
    'is cut off in a new file': { patch: NEW_FILE.replace('+FREE = 0\n', ''), reason: /cut off/ },
    'is cut off in the header of a hunk': { patch: `${HEADER}@@ -4,`, reason: /changes nothing/ },
    'is cut off after a header': { patch: HEADER, reason: /cut off/ },
    'has a fence in the middle of a hunk': {
      patch: PATCH.replace('\n+ ', '\n```\n+\t'),
      reason: /breaks into a hunk/,
    },
    'names no file': { patch: HUNK, reason: /line 1, `@@ -4,7 \+4,7 @@`, belongs to no file/ },
    'is a context diff': {
      patch: '*** a/x\n--- b/x\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n',
      reason: /context diff/,
    },
    'is a comment': { patch: '# No patch generated\n', reason: /holds no diff/ },
    'writes outside the repository': {
      patch: NEW_FILE.replace('b/shop', 'b/..'),
      reason: /outside the repository/,
    },
    'writes to /tmp': {
      patch: crlf(NEW_FILE.replace('b/shop', '/tmp')).trim(),
      reason: /outside the repository/,
    },
  };
  for (const [name, { patch, before, reason, cause = reason }] of Object.entries(CASES)) {
    it(name, async () => {
      const { changes, repairs, misfits, causes } = await study(patch, before);
      assert.deepEqual([changes, repairs], [new Map(), []]);
      assert.match(misfits[0].reason, reason);
      assert.match(causes, cause);
    });
  }
});

describe('a patch that fits in part', () => {
  const GROWING = '@@ -1,2 +1,4 @@\n import math\n+import os\n+import re\n \n';
  const WRONG = HUNK.replace('-        amount += item.price', '-        amount += item.cost');
  const lines = (text) => `${text.split('\n').slice(3, 10).join('\n')}\n`;
  const MISFIT = {
    path: 'shop/cart.py',
    hunk: '@@ -4,7 +4,7 @@',
    expected: lines(CART.replace('item.price', 'item.cost')),
    actual: lines(CART),
    wanted: lines(FIXED),
  };

  for (const [name, patch] of Object.entries({
    'an earlier hunk': HEADER + GROWING + WRONG,
    'a later section': HEADER + WRONG + HEADER + GROWING,
  })) {
    it(`places a misfit in the file as it was, and as ${name} leaves it`, async () => {
      const { changes, repairs, misfits, objections } = await study(patch);
      assert.deepEqual(changes, tree(cart(CART.replace('math\n', 'math\nimport os\nimport re\n'))));
      assert.deepEqual(repairs, []);
      const reason = (line) =>
        `The hunk removes \`amount += item.cost\`, but line ${line} is \`amount += item.price\`.`;
      assert.deepEqual(objections, [{ ...MISFIT, line: 4, reason: reason(7) }]);
      assert.deepEqual(misfits, [{ ...MISFIT, line: 6, reason: reason(9) }]);
    });
  }

  it('shows a file that clashes beside what the patch would put there', async () => {
    const { changes, misfits } = await study(NEW_FILE + PATCH, {
      ...cart(CART),
      'shop/tax.py': 'RATE = 2\n',
    });
    assert.deepEqual(changes, tree(cart(FIXED)));
    assert.deepEqual(
      misfits.map(({ path, actual, wanted }) => [path, actual, wanted]),
      [['shop/tax.py', 'RATE = 2\n', 'RATE = 1\nFREE = 0\n']],
    );
  });

  it('applies a repeated hunk once', async () => {
    const { changes, misfits } = await study(PATCH + HUNK);
    assert.deepEqual(changes, tree(cart(FIXED)));
    assert.match(misfits[0].reason, /earlier hunk changes the same lines/);
  });

  it('says when it comes back to one file too often to be followed', async () => {
    const count = (from) => `--- a/n\n+++ b/n\n@@\n-${from}\n+${from + 1}\n`;
    const { changes, misfits } = await study(Array.from({ length: 30 }, (_, n) => count(n)).join(''), {
      n: '0\n',
    });
    assert.deepEqual(changes, tree({ n: '20\n' }));
    assert.deepEqual(misfits, [{ path: 'n', reason: 'Only the first 20 of its sections were tried.' }]);
  });

  it('makes no folder of a file', async () => {
    const { changes, misfits } = await study(PATCH + NEW_FILE.replace('tax.py', 'cart.py/x'));
    assert.deepEqual(changes, tree(cart(FIXED)));
    assert.match(misfits[0].reason, /both a file and a folder/);
  });

  it('is not blamed for an understated hunk that Git accepts', async () => {
    const { objections } = await study(`${NEW_FILE}+LOST = 1\n${HEADER}${WRONG}`);
    assert.deepEqual(
      objections.map(({ path }) => path),
      ['shop/cart.py'],
    );
  });

  it('passes over the paths that it is told to', async () => {
    const { changes, misfits } = await study(crlf(NEW_FILE + PATCH), undefined, { without: ['shop/tax.py'] });
    assert.deepEqual([changes, misfits], [tree(cart(FIXED)), []]);
  });
});

describe('formatWarnings', () => {
  const CASES = [
    [PATCH, []],
    ['# No patch', []],
    [crlf(PATCH).slice(0, -2), ['patch-crlf', 'patch-no-final-newline']],
    [HEADER + HUNK.replace(/(?<!@@)\n/g, '\r\n'), []],
    [`\n${PATCH}`, ['patch-leading-blank-line']],
    [`\`\`\`diff\n${PATCH}\`\`\``, ['patch-fenced']],
    [`${PATCH.trimEnd()}\n`, ['patch-ends-early']],
    [PATCH.replace(/ [ab]\//g, ' '), ['patch-no-prefix']],
    ['*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\n', ['patch-envelope']],
  ];
  for (const [patch, codes] of CASES) {
    it(`finds ${codes.join(' and ') || 'nothing'} in ${JSON.stringify(patch.slice(0, 24))}`, () => {
      assert.deepEqual(
        formatWarnings(Buffer.from(patch)).map(({ code }) => code),
        codes,
      );
    });
  }

  it('names a blank line and a fence, though Git applies the patch', async () => {
    const { changes, repairs, objections } = await study(`\n\`\`\`diff\n${PATCH}\`\`\``);
    assert.deepEqual([changes, repairs, objections], [tree(cart(FIXED)), [], []]);
  });
});
