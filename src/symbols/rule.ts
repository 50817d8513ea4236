import type { Node } from 'web-tree-sitter';

/** What a syntax node declares. A scope, such as a namespace, only qualifies the names inside it. */
export interface Declaration {
  readonly kind: 'class' | 'function' | 'scope';
  readonly name: string;
  readonly nameNode: Node;
}

/** Undefined when this node of the rule's type declares nothing. */
export type Rule = (node: Node) => Declaration | undefined;

/** By type of syntax node. */
export type Rules = Readonly<Record<string, Rule>>;

/** For node types that hold their name in a `name` field. */
export function named(kind: Declaration['kind'], ...types: string[]): Rules {
  const rule: Rule = (node) => declare(kind, node.childForFieldName('name'));
  return Object.fromEntries(types.map((type) => [type, rule]));
}

/** Undefined where broken syntax left no name. */
export function declare(
  kind: Declaration['kind'],
  nameNode: Node | null | undefined,
  name = nameNode?.text,
): Declaration | undefined {
  return nameNode && name ? { kind, name, nameNode } : undefined;
}
