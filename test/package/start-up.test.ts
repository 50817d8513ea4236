import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CHECKOUT, run } from '../rig/tools';

/** Loads a bundle, and lists the files that came with it. Loading only reads names from the editor's module. */
const LOADER = `
  const Module = require('node:module');
  const load = Module._load;
  const anything = new Proxy(class {}, { get: (target, key) => (key === 'prototype' ? target[key] : anything) });
  Module._load = (name, ...rest) => (name === 'vscode' ? Object.create(anything) : load(name, ...rest));
  process.on('exit', () => console.log(JSON.stringify(Object.keys(require.cache))));
  require(process.argv[1]);
`;

async function loadedBy(bundle: string, ...args: string[]) {
  const printed = await run(process.execPath, ['-e', LOADER, join(CHECKOUT, 'dist', bundle), ...args]);
  const files: string[] = JSON.parse(printed.trim().split('\n').at(-1));
  return {
    names: files.map((file) => basename(file)),
    bytes: files.reduce((sum, file) => sum + statSync(file).size, 0),
  };
}

describe('start-up', () => {
  for (const [bundle, args, mostKb] of [
    ['extension.js', [], 250],
    ['cli.js', ['--version'], 1200],
  ] as const) {
    it(`of ${bundle} loads under ${mostKb} KB, and no engine client`, async () => {
      const { names, bytes } = await loadedBy(bundle, ...args);
      assert.ok(names.includes(bundle));
      assert.ok(bytes < mostKb * 1000, `It loads ${bytes} bytes. See scripts/lazy-modules.mjs.`);
      assert.ok(!names.includes('lazy-dockerode.js'));
    });
  }
});
