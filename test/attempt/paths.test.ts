import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isConfinedLink, nameProblem, unmirrorable } from '../../src/attempt/mirror/paths';
import { tempFolder } from '../support/folders';
import { hostFolder } from '../support/host-folder';

describe('what a container may put in the mirror', () => {
  it('refuses names that leave it, or that configure Git or the editor, however they are spelled', () => {
    const names = [
      '../x',
      '/x',
      'a/../../x',
      '.git/config',
      'a/.GIT/hooks/x',
      '.vscode/tasks.json',
      '.VSCode/x',
      'GIT~1/config',
      '.git./config',
      '.g\u200cit/config',
      'a\\.git\\config',
      '.git::$INDEX_ALLOCATION/x',
      'a\nb',
    ];
    assert.deepEqual(
      names.filter((name) => !nameProblem(name, 'linux')),
      [],
    );
  });

  it('accepts ordinary names', () => {
    const names = ['.gitignore', '.github/ci.yml', 'a b/é.py', '-rf', 'aux.c', 'a:b'];
    assert.deepEqual(
      names.filter((name) => nameProblem(name, 'linux')),
      [],
    );
  });

  it('refuses on Windows the names that it reserves', () => {
    const names = ['aux.c', 'src/CON', 'a:b', 'what?', 'dot.', 'a\\b', 'auxiliary.c'];
    assert.deepEqual(
      names.filter((name) => !nameProblem(name, 'win32')),
      ['auxiliary.c'],
    );
  });

  it('keeps the first of names that macOS or Windows cannot tell apart', () => {
    const names = ['README', 'readme', 'Docs/a', 'docs/b', 'Docs/c', 'caf\u00e9', 'cafe\u0301'];
    assert.deepEqual([...unmirrorable(names, 'darwin').keys()], ['readme', 'docs/b', 'cafe\u0301']);
    assert.deepEqual([...unmirrorable(['docs/b', 'Docs/c'], 'win32', ['Docs/a']).keys()], ['docs/b']);
    assert.equal(unmirrorable(names, 'linux').size, 0);
  });

  for (const [path, target, confined] of [
    ['a', 'b', true],
    ['d/a', '../b', true],
    ['a', '../b', false],
    ['d/a', '../../b', false],
    ['a', '/etc/passwd', false],
    ['d/a', 'link-to-root/..', false],
    ['a', '.git/config', false],
  ]) {
    it(`${confined ? 'accepts' : 'refuses'} the link ${path} -> ${target}`, () =>
      assert.equal(isConfinedLink(path, target), confined));
  }

  it('neither reads nor writes through a link that the user made', async () => {
    const outside = tempFolder({ secret: 'outside' });
    const { root, side } = hostFolder();
    symlinkSync(outside, join(root, 'out'));
    const refusals = await side.write([
      { path: 'out/new', entry: { kind: 'file', content: Buffer.from('x') } },
    ]);
    assert.deepEqual([...refusals.keys()], ['out/new']);
    assert.deepEqual(readdirSync(outside), ['secret']);
    assert.equal((await side.read(['out/secret'])).size, 0);
  });
});
