import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { applyPatch } from '../../src/patch/apply';
import { patchWarnings } from '../../src/patch/parse';
import { reversePatch } from '../../src/patch/reverse';
import { changedFiles, git, numstatPaths } from '../patch/trees';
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
