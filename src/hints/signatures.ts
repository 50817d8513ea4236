import type { Node } from 'web-tree-sitter';
import { grammarFor } from '../symbols/languages';
import { withSyntaxTree } from '../symbols/parser';
import type { Rules } from '../symbols/rule';
import { offloaded } from '../threads/offload';
import { headerOf } from './header';

interface Declared {
  /** Such as `Outer.Inner.method`. Overloads share it. */
  readonly name: string;
  readonly kind: 'class' | 'function';
  /** The class, namespace or `impl` block that it stands in. */
  readonly owner?: string;
  /** As gold words it, up to the body. */
  readonly signature: string;
}

export interface Signature extends Declared {
  readonly change: 'added' | 'changed';
}

/** A larger file is data or generated. */
const MAX_CHARACTERS = 8_000_000;

/** Code that is no definition. What it declares is a part of its workings. */
const ANONYMOUS = [
  ...['arrow_function', 'function_expression', 'generator_function', 'class_static_block', 'decorator'],
  ...['lambda_expression', 'anonymous_method_expression', 'static_initializer'],
  ...['func_literal', 'closure_expression', 'const_item', 'static_item'],
];

/** What `after` declares and `before` does not, in its order. Undefined for a file that cannot be parsed. */
export async function newSignatures(
  path: string,
  before: string,
  after: string,
): Promise<Signature[] | undefined> {
  const [old, current] = [await declaredIn(path, before), await declaredIn(path, after)];
  if (!old || !current) return undefined;
  const [oldKeys, currentKeys] = [new Set(old.map(keyOf)), new Set(current.map(keyOf))];
  // An overload beside those that stay is added.
  const replaced = new Set(old.filter((each) => !currentKeys.has(keyOf(each))).map(({ name }) => name));
  const fresh = current.filter((each) => !oldKeys.has(keyOf(each)));
  return [...new Map(fresh.map((each) => [keyOf(each), each])).values()].map((each) => ({
    ...each,
    change: replaced.has(each.name) ? 'changed' : 'added',
  }));
}

export const newSignaturesAside = offloaded('signatures', newSignatures);

/** Laying a signature out anew does not change it. */
function keyOf({ name, owner, signature }: Declared): string {
  return [name, owner, signature].join('\0').replace(/\s|,(?=\s*[)\]>}])/g, '');
}

async function declaredIn(path: string, text: string): Promise<Declared[] | undefined> {
  const grammar = text.length <= MAX_CHARACTERS ? grammarFor(path, text) : undefined;
  return grammar && withSyntaxTree(grammar.wasm, text, (root) => collect(root, grammar.rules, text));
}

function collect(root: Node, rules: Rules, text: string): Declared[] {
  const found: Declared[] = [];
  const scopes: { name: string; label: string; endIndex: number }[] = [];
  let bodyEnd = 0;
  for (const node of root.descendantsOfType([...Object.keys(rules), ...ANONYMOUS])) {
    if (node.startIndex < bodyEnd) continue;
    const declaration = rules[node.type]?.(node);
    if (declaration?.kind === 'function' || ANONYMOUS.includes(node.type)) bodyEnd = node.endIndex;
    if (!declaration) continue;

    while (node.startIndex >= (scopes.at(-1)?.endIndex ?? Infinity)) scopes.pop();
    const outer = scopes.at(-1);
    const { kind } = declaration;
    const name = outer ? `${outer.name}.${declaration.name}` : declaration.name;
    const header = (): string => headerOf(node, declaration, text);
    if (kind !== 'scope') found.push({ name, kind, owner: outer?.label, signature: header() });
    // Only its header tells which trait a block implements.
    const label = node.type === 'impl_item' ? header().replace(/\s+/g, ' ') : name;
    scopes.push({ name, label, endIndex: node.endIndex });
  }
  return found;
}
