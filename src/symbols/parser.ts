import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Language, type Node, Parser } from 'web-tree-sitter';
import runtimeWasm from 'web-tree-sitter/web-tree-sitter.wasm';

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

async function load(wasm: string): Promise<Parser> {
  await (runtime ??= Parser.init({ locateFile: () => resolve(__dirname, runtimeWasm) }));
  const language = await Language.load(await readFile(resolve(__dirname, wasm)));
  return new Parser().setLanguage(language);
}

/** Trees live in WebAssembly memory, which is never collected, so no node may outlive `read`. */
export async function withSyntaxTree<T>(
  wasm: string,
  text: string,
  read: (root: Node) => T,
): Promise<T | undefined> {
  const parser = parsers.get(wasm) ?? load(wasm);
  parsers.set(wasm, parser);
  // Callers parse file after file, and each blocks.
  await setImmediate();
  const tree = (await parser).parse(text);
  try {
    return tree ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
  }
}
