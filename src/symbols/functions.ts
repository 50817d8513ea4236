import type { Node } from 'web-tree-sitter';
import { quietJob } from '../model/job';
import { offloaded } from '../threads/offload';
import { grammarFor } from './languages';
import { withSyntaxTree } from './parser';
import type { Declaration, Rules } from './rule';

/** Lines count from 1, inclusive, and take in decorators, annotations and attributes. */
export interface Definition {
  /** Such as `Outer.Inner.method`. Overloads share it. */
  readonly name: string;
  readonly kind: 'class' | 'function';
  readonly start: number;
  readonly end: number;
  readonly nameLine: number;
}

interface Parsed {
  readonly definitions: Definition[];
  readonly broken: boolean;
}

/** A larger file is data or generated. */
const MAX_CHARACTERS = 8_000_000;

/** Nodes that belong to the definition inside them, and nodes that belong to the one after them. */
const WRAPPER = /^(decorated_definition|template_declaration|export_statement|type_definition)$/;
const PREFIX = /^(attribute_item|decorator)$/;

/**
 * Classes and functions in the order they start; what a function holds is part of it. Undefined for a language
 * with no grammar and for an outsize file. Broken syntax gives what can still be made out.
 */
export async function definitionsIn(path: string, text: string): Promise<Definition[] | undefined> {
  return (await parseSource(path, text))?.definitions;
}

/** The definitions, and whether a syntax error casts doubt on them. */
export async function parseSource(path: string, text: string): Promise<Parsed | undefined> {
  if (text.length > MAX_CHARACTERS || !grammarFor(path, text)) return undefined;
  return parseAside(quietJob().signal, path, text);
}

export const parseAside = offloaded('parse', (path: string, text: string) => {
  const grammar = grammarFor(path, text);
  if (!grammar) return undefined;
  return withSyntaxTree(grammar.wasm, text, (root) => ({
    definitions: collect(root, grammar.rules),
    broken: root.hasError,
  }));
});

function collect(root: Node, rules: Rules): Definition[] {
  const definitions: Definition[] = [];
  const open: { kind: Declaration['kind']; name: string; endIndex: number }[] = [];
  for (const node of root.descendantsOfType(Object.keys(rules))) {
    while (node.startIndex >= (open.at(-1)?.endIndex ?? Infinity)) open.pop();
    const outer = open.at(-1);
    const declaration = outer?.kind === 'function' ? undefined : rules[node.type]?.(node);
    if (!declaration) continue;
    const { kind, nameNode } = declaration;
    const name = outer ? `${outer.name}.${declaration.name}` : declaration.name;
    open.push({ kind, name, endIndex: node.endIndex });
    if (kind === 'scope') continue;
    const { row, column } = node.endPosition;
    const nameLine = nameNode.startPosition.row + 1;
    definitions.push({ name, kind, start: firstLine(node), end: column === 0 ? row : row + 1, nameLine });
  }
  return definitions;
}

function firstLine(node: Node): number {
  let first = node;
  while (first.parent && WRAPPER.test(first.parent.type)) first = first.parent;
  for (let before = first.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (PREFIX.test(before.type)) first = before;
    else if (!before.type.endsWith('comment')) break;
  }
  return first.startPosition.row + 1;
}
