import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { readZip } from '@vscode/vsce/out/zip';
import { packagedVsix } from '../rig/vsix';
import { shippedFiles } from './shipped';

/** Every path into dist/ or media/ that a manifest names, however deep. */
function pathsIn(value) {
  if (typeof value === 'string') return /^(\.\/)?(dist|media)\//.test(value) ? [posix.normalize(value)] : [];
  return Object.values(value ?? {}).flatMap(pathsIn);
}

describe('the VSIX', () => {
  let vsix;
  let files;
  let manifest;

  before(async () => {
    vsix = await packagedVsix();
    // The reader gives every name in lower case.
    const entries = [...(await readZip(vsix, (name) => name.startsWith('extension/')))];
    files = new Map(entries.map(([name, content]) => [name.slice('extension/'.length), content]));
    manifest = JSON.parse(files.get('package.json'));
  });

  it('is smaller than 10 MB', () => {
    assert.ok(statSync(vsix).size < 10_000_000, `It has ${statSync(vsix).size} bytes.`);
  });

  it('holds the build, the media, the manifest and the README, and nothing else', () => {
    const expected = [...shippedFiles(), 'package.json', 'README.md'];
    assert.deepEqual([...files.keys()].sort(), expected.map((name) => name.toLowerCase()).sort());
  });

  it('holds every file that its manifest names', () => {
    const named = pathsIn(manifest);
    assert.ok(named.includes('dist/extension.js'));
    assert.deepEqual(
      named.filter((path) => !files.has(path.toLowerCase())),
      [],
    );
  });

  it('has a 128-pixel PNG as its icon', () => {
    const icon = files.get(manifest.icon);
    assert.deepEqual(
      [icon.toString('latin1', 1, 4), icon.readUInt32BE(16), icon.readUInt32BE(20)],
      ['PNG', 128, 128],
    );
  });
});
