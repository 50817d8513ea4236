import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Attempt } from '../../src/attempt/attempt';
import { markMirrorWhole, mirrorChanges } from '../../src/attempt/mirror/mirror';
import { git, tryGit } from '../../src/patch/git';
import { textFile } from '../../src/sandbox/files';
import { tempFolder, writeTree } from '../support/folders';

async function opened(files) {
  const attempt = new Attempt(tempFolder(), 'id', { mirrorName: 'repo' });
  const { baseline, folder } = attempt;
  mkdirSync(folder, { recursive: true });
  await baseline.create([new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]))]);
  await baseline.checkOut(folder, new AbortController().signal);
  await baseline.cloneInto(folder);
  await markMirrorWhole(attempt);
  const changed = async () => [...(await mirrorChanges(attempt)).keys()];
  return {
    baseline,
    folder,
    changed,
    index: attempt.file('baseline.git', 'index'),
    at: (path) => join(folder, path),
  };
}

describe('the baseline', () => {
  it("writes the mirror byte for byte, whatever the repository's attributes ask for", async () => {
    const files = {
      '.gitattributes': '* text eol=crlf ident\nwide working-tree-encoding=UTF-16\n',
      'mixed.txt': '$Id$\nb\r\n',
      wide: 'narrow\n',
    };
    const { at, changed } = await opened(files);
    for (const [path, text] of Object.entries(files)) assert.equal(readFileSync(at(path), 'utf8'), text);
    assert.deepEqual(await changed(), []);
  });

  it('finds an edit that keeps the size and time, each time, and its undoing', async () => {
    const { folder, at, changed, index } = await opened({ a: '1' });
    const [atime, mtime] = [1e9, 1e9];
    // As in an attempt that has been open for a while.
    utimesSync(index, atime, mtime);
    await changed();
    for (const text of '21213') {
      writeTree(folder, { a: text });
      utimesSync(at('a'), atime, mtime);
      assert.deepEqual(await changed(), text === '1' ? [] : ['a']);
    }
  });

  it('finds changes of mode and kind, and new files but for ignored ones and bytecode', async () => {
    const { folder, at, changed } = await opened({
      '.gitignore': '*.log\n',
      'kept.log': '',
      mode: '',
      file: '',
      'folder/x': '',
      same: '',
    });
    chmodSync(at('mode'), 0o755);
    for (const path of ['file', 'folder']) rmSync(at(path), { recursive: true });
    symlinkSync('file', at('folder'));
    writeTree(folder, {
      'file/x': '',
      'kept.log': 'more',
      'new.log': '',
      'a/__pycache__/b.pyc': '',
      ' odd -> "é"': '',
    });
    assert.deepEqual(await changed(), [
      ' odd -> "é"',
      'file',
      'file/x',
      'folder',
      'folder/x',
      'kept.log',
      'mode',
    ]);
  });

  it("gives the mirror's repository nothing of a patch that it has made, which may be gold", async () => {
    const { baseline, folder, at } = await opened({ a: '1' });
    const patch = await baseline.diff(new Map([['a', textFile('the answer')]]));
    const [, blob] = /^index \w+\.\.(\w+)/m.exec(patch);
    rmSync(at('.git'), { recursive: true });
    await baseline.cloneInto(folder);
    assert.notEqual((await tryGit(['cat-file', '-e', blob], { cwd: folder })).exitCode, 0);
    assert.equal(String(await git(['show', 'HEAD:a'], { cwd: folder })), '1');
    await git(['fsck', '--full'], { cwd: folder });
  });
});
