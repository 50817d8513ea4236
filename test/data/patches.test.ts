import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { applyPatch } from '../../src/patch/apply';
import { fitPatch } from '../../src/patch/fit';
import { formatWarnings } from '../../src/patch/format';
import { explainRejection } from '../../src/patch/misfits';
import { decodeName } from '../../src/patch/names';
import { holdsDiff, patchWarnings } from '../../src/patch/parse';
import { reversePatch } from '../../src/patch/reverse';
import { sectionsOf } from '../../src/patch/sections';
import { changedFiles, entry, git, numstatPaths } from '../patch/trees';
import { dataPath } from '../support/folders';

function realPatches() {
  const patches = readdirSync(dataPath(), { recursive: true })
    .filter((name) => /\.(patch|diff)(\.gz)?$/.test(name))
    .map((name) => {
      const bytes = readFileSync(dataPath(name));
      return { name, patch: name.endsWith('.gz') ? gunzipSync(bytes) : bytes };
    })
    .filter(({ patch }) => patch.toString().trim() !== '')
    // Harnesses add the final newline that many predictions lack.
    .map(({ name, patch }) => ({
      name,
      patch: patch.at(-1) === 10 ? patch : Buffer.concat([patch, Buffer.from('\n')]),
    }));
  assert.ok(patches.length > 200);
  return patches;
}

describe('real patches', () => {
  it('name the same files as git apply --numstat', () => {
    for (const { name, patch } of realPatches()) {
      const paths = changedFiles(patch).map(({ oldPath, newPath }) => newPath ?? oldPath);
      assert.deepEqual(paths, numstatPaths(patch), name);
    }
  });

  it('reverse to the line counts of git apply --reverse', () => {
    const counts = (patch, ...flags) =>
      git(['apply', '--numstat', ...flags], patch)
        .toString()
        .split('\n')
        .sort();
    for (const { name, patch } of realPatches()) {
      assert.deepEqual(counts(reversePatch(patch)), counts(patch, '--reverse'), name);
    }
  });

  it("warn of fastapi_1's understated hunk, and of no other", async () => {
    const [warned, ...others] = realPatches().filter(({ patch }) => patchWarnings(patch).length > 0);
    assert.deepEqual(
      others.map(({ name }) => name),
      [],
    );
    assert.match(warned.name, /eval_tests_aug\.patch$/);
    assert.match(patchWarnings(warned.patch)[0].message, /last 8 changed lines/);
    const [file] = (await applyPatch(warned.patch, new Map())).values();
    assert.equal(file.content.toString().match(/\n/g).length, 37);
  });
});

describe('real predictions', () => {
  const TRIMMED = 'restored the blank lines trimmed from its end';
  const patchesOf = (name) => {
    const text = readFileSync(dataPath('predictions', name), 'utf8');
    const rows = name.endsWith('.json')
      ? JSON.parse(text)
      : text
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line));
    return rows.map((row) => row.model_patch ?? row.fix_patch);
  };
  const codesOf = (text) => formatWarnings(Buffer.from(text)).map(({ code }) => code);

  /** Files that have each hunk's old lines where its header says, and filler between. */
  function baseOf(patch) {
    const files = sectionsOf(patch).flatMap(({ old, hunks }) => {
      const lines = [];
      for (const hunk of hunks) {
        while (lines.length < parseInt(hunk.oldSpan) - 1) lines.push(`filler ${lines.length}\n`);
        hunk.lines.forEach((line, index) => {
          const end = hunk.lines[index + 1]?.startsWith('\\') ? '' : '\n';
          if (/^[- ]/.test(line)) lines.push(line.slice(1) + end);
        });
      }
      return old.name ? [[decodeName(old.name), entry(Buffer.from(lines.join(''), 'latin1'))]] : [];
    });
    return new Map(files);
  }

  /** Git's result for the patch as it was before the damage is the truth. */
  async function assertRepaired(text, whole, cause, repairs) {
    const [patch, base] = [Buffer.from(text), baseOf(Buffer.from(whole))];
    const stubs = changedFiles(patch).flatMap(({ newPath, binary }) => (binary ? [newPath] : []));
    const [truth, fit, objections] = await Promise.all([
      applyPatch(Buffer.from(whole), base, { without: stubs }),
      fitPatch(patch, base),
      explainRejection(patch, base),
    ]);
    assert.match(objections.map(({ reason }) => reason).join(' '), cause);
    assert.deepEqual(
      fit.misfits.map(({ path }) => path),
      stubs,
    );
    assert.deepEqual(fit.changes, truth);
    assert.deepEqual(fit.repairs, repairs);
  }

  /** Adds the blank context lines that the last hunk lacks. */
  function untrimmed(text) {
    const { oldSpan, lines } = sectionsOf(Buffer.from(text)).at(-1).hunks.at(-1);
    return (
      text +
      ' \n'.repeat(
        Math.max(0, (oldSpan.split(',')[1] ?? 1) - lines.filter((line) => /^[- ]/.test(line)).length),
      )
    );
  }

  it("name and repair OpenDevin's 26 patches with CRLF and no final newline", async () => {
    const patches = patchesOf('list.opendevin-2024.json').filter(Boolean);
    assert.equal(patches.length, 26);
    for (const text of patches) {
      assert.deepEqual(codesOf(text).slice(0, 2), ['patch-crlf', 'patch-no-final-newline']);
      const unix = `${text.replaceAll('\r\n', '\n')}\n`;
      await assertRepaired(text, untrimmed(unix), /CRLF.*no final newline/, [
        'removed CRLF line ends',
        'added the final newline',
        ...(untrimmed(unix) === unix ? [] : [TRIMMED]),
      ]);
    }
  });

  describe('by Vorflux that end before their last hunk does', () => {
    const early = (isWanted) =>
      patchesOf('jsonl.vorflux-verified-500.jsonl').filter(
        (text) => codesOf(text).includes('patch-ends-early') && isWanted(text),
      );
    const isJoined = (text) => codesOf(text).includes('patch-run-together');
    const lacksAdditions = (text) => text.includes('@@ -680,7 +681,16 @@');

    it('are repaired where blank lines were trimmed, in a sample of the 73', async () => {
      const patches = early((text) => !isJoined(text) && !lacksAdditions(text));
      assert.equal(patches.length, 73);
      for (const text of patches.filter((_, index) => index % 8 === 0)) {
        await assertRepaired(text, untrimmed(text), /trimmed away/, [TRIMMED]);
      }
    });

    it('are repaired where a header is joined to the line before it, too', async () => {
      const patches = early(isJoined);
      assert.equal(patches.length, 2);
      for (const text of patches) {
        const whole = untrimmed(text.replace('\\n@@', '\n@@').replace('\n diff --git', '\ndiff --git'));
        await assertRepaired(text, whole, /joined to the end/, ['gave headers their own lines', TRIMMED]);
      }
    });

    it('lose the hunk that lacks two of its added lines', async () => {
      const [text] = early(lacksAdditions);
      const { misfits } = await fitPatch(Buffer.from(text), baseOf(Buffer.from(untrimmed(text))));
      assert.deepEqual(
        misfits.map(({ hunk }) => hunk),
        ['@@ -680,7 +681,16 @@'],
      );
      assert.match(misfits[0].reason, /cut off/);
    });
  });

  it("hold no diff in Vorflux's 39 comments, and one in the other 461", () => {
    const patches = patchesOf('jsonl.vorflux-verified-500.jsonl');
    const without = patches.filter((text) => !holdsDiff(Buffer.from(text)));
    assert.deepEqual([patches.length, without.length], [500, 39]);
    for (const text of without) assert.match(text, /^# No patch generated/);
  });

  it("name SWE-agent's leading blank line, and no fault in Claude Code's patches", () => {
    assert.deepEqual(patchesOf('jsonl.swe-agent-0.x.jsonl').flatMap(codesOf), ['patch-leading-blank-line']);
    assert.deepEqual(patchesOf('jsonl.claude-code.vexp-100.jsonl').flatMap(codesOf), []);
  });
});
