import { readFile, rm } from 'node:fs/promises';
import { build } from 'esbuild';

/** A checkout made on Windows may hold CRLF, which no container shell accepts. */
const containerScripts = {
  name: 'container-scripts',
  setup: (plugin) =>
    plugin.onLoad({ filter: /\.sh$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll('\r\n', '\n'),
      loader: 'text',
    })),
};

const shared = { bundle: true, minify: true, keepNames: true, outdir: 'dist', logLevel: 'warning' };

await rm('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: { cli: 'src/cli/main.ts', extension: 'src/editor/extension.ts' },
    platform: 'node',
    target: 'node20',
    external: ['vscode', 'cpu-features', '*.node'],
    loader: { '.wasm': 'file' },
    assetNames: 'grammars/[name]',
    plugins: [containerScripts],
    // web-tree-sitter reads import.meta.url, which a CommonJS bundle lacks.
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
  }),
  build({ ...shared, entryPoints: ['webview-ui/task-page.ts', 'webview-ui/preview.ts'], target: 'es2022' }),
]);
