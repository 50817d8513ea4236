import type { Node } from 'web-tree-sitter';
import type { Declaration } from '../symbols/rule';

/** Nodes that belong to the definition inside them, and nodes that belong to the one after them. */
const WRAPPER =
  /^(decorated_definition|(template|lexical|variable|type)_declaration|export_statement|type_definition)$/;
const PREFIX = /^(attribute_item|decorator)$/;

/** Where a body starts, besides at a `body` field. A constructor's initialisers are code, and so count as one. */
const BODY =
  /^(\{|block|accessor_list|arrow_expression_clause|try_statement|field_initializer_list|constructor_initializer|\w*declaration_list)$/;
const TRANSPARENT = /^((parenthesized|as|satisfies)_expression|arguments)$/;
const HOLDS_DEFINITION: Readonly<Record<string, string>> = {
  variable_declarator: 'value',
  assignment_expression: 'right',
  pair: 'value',
  field_definition: 'value',
  public_field_definition: 'value',
  export_statement: 'value',
  call_expression: 'arguments',
  type_spec: 'type',
};

/** Every language puts one of these before a body or between its statements. */
const PUNCTUATION = /[{};=]|(?<!:):(?!:)/;

interface Cut {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/**
 * A definition as far as its body, with its decorators and without comments. Code in a default value or a decorator's
 * argument is left out too. Where broken syntax leaves it unclear where the body starts, there is only the name.
 */
export function headerOf(node: Node, { nameNode, name }: Declaration, source: string): string {
  const parts = partsOf(node);
  const start = parts[0]?.startIndex ?? node.startIndex;
  const end =
    node.type === 'macro_definition' ? nameNode.endIndex : (bodyOf(node)?.startIndex ?? node.endIndex);
  const inside = parts.flatMap((part) => nodesBefore(part, end));

  let text = '';
  let done = start;
  for (const cut of inside.flatMap(cutsIn).sort((a, b) => a.from - b.from || b.to - a.to)) {
    if (cut.from < done || cut.from >= end) continue;
    text += source.slice(done, cut.from);
    // A comment may be all that parts two words.
    text += cut.text || (/\s$/.test(text) ? '' : ' ');
    done = cut.to;
  }
  text = dedented(text + source.slice(done, end), source, start);

  const isBroken = inside.some(({ isError, isMissing }) => isError || isMissing);
  if (isBroken && PUNCTUATION.test(text)) return name;
  // C names a type after its body, and Go may have one keyword for several types.
  if (nameNode.startIndex >= end) return `${text} ${name}`;
  return node.type === 'type_spec' && parts.at(-1) === node ? `type ${text}` : text;
}

/** The definition's outermost node, after the decorators that stand before it. */
function partsOf(node: Node): Node[] {
  let outer = node;
  while (outer.parent && WRAPPER.test(outer.parent.type) && !sharesParent(outer)) outer = outer.parent;
  const parts = [outer];
  for (let before = outer.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (!PREFIX.test(before.type) && !isComment(before)) break;
    parts.unshift(before);
  }
  return parts.slice(parts.findIndex((part) => !isComment(part)));
}

/** As in `const a = 1, b = () => {}`, and in Go's `type ( … )`. */
function sharesParent(node: Node): boolean {
  return node.previousSibling?.type === ',' || (node.type === 'type_spec' && node.parent?.childCount !== 2);
}

function bodyOf(node: Node): Node | undefined {
  const field = HOLDS_DEFINITION[node.type];
  if (field || TRANSPARENT.test(node.type)) {
    const inner = field ? node.childForFieldName(field) : node.namedChildren.find((each) => !isComment(each));
    return inner ? bodyOf(inner) : undefined;
  }
  const body = node.childForFieldName('body');
  return node.children.find((child) => child.id === body?.id || BODY.test(child.type));
}

function nodesBefore(root: Node, end: number): Node[] {
  const nodes = [root];
  for (const node of nodes) nodes.push(...node.children.filter(({ startIndex }) => startIndex < end));
  return nodes;
}

function cutsIn(node: Node): Cut[] {
  if (isComment(node)) return [{ from: node.startIndex, to: node.endIndex, text: '' }];
  const body = node.type === 'block' ? node : node.childForFieldName('body');
  return body ? [{ from: body.startIndex, to: body.endIndex, text: '...' }] : [];
}

function isComment({ type }: Node): boolean {
  return type.endsWith('comment');
}

function dedented(text: string, source: string, start: number): string {
  const margin = /^[ \t]*/.exec(source.slice(source.lastIndexOf('\n', start) + 1, start))?.[0] ?? '';
  return text
    .split('\n')
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line).trimEnd())
    .filter(Boolean)
    .join('\n');
}
