import type { Node } from 'web-tree-sitter';
import { UNKNOWN } from '../place';

export type Variables = Map<string, string>;

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', "'": "'", '"': '"' };

/** The arguments that a word gives, after brace expansion and the splitting of a bare variable. Globs stay. */
export function expand(node: Node, variables: Variables): string[] {
  const value = valueOf(node, variables);
  if (/^(simple_)?expansion$/.test(node.type)) return value.split(/\s+/).filter(Boolean);
  const isBare = node.type === 'concatenation' && !/['"\\]/.test(node.text);
  const [, before, choices, after] = (isBare && /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(value)) || [];
  return choices ? choices.split(',').map((choice) => `${before}${choice}${after}`) : [value];
}

export function valueOf(node: Node, variables: Variables): string {
  switch (node.type) {
    case 'raw_string':
      return node.text.slice(1, -1);
    case 'ansi_c_string':
      return unescaped(node.text.slice(2, -1));
    case 'string':
      return quotedValue(node, variables).slice(1, -1);
    case 'command_name':
    case 'concatenation':
      return node.children.map((child) => valueOf(child, variables)).join('');
    case 'simple_expansion':
    case 'expansion':
      return (
        variables.get(node.text.replace(/^\$\{?|\}$/g, '')) ??
        (/^\$\{?PWD\}?$/.test(node.text) ? '.' : UNKNOWN)
      );
    case 'command_substitution':
      return node.text === '$(pwd)' ? '.' : UNKNOWN;
    case 'process_substitution':
    case 'arithmetic_expansion':
    case 'brace_expression':
      return UNKNOWN;
    default:
      return node.text.replace(/\\(.)/gs, (_, char: string) => (char === '\n' ? '' : char));
  }
}

/** Of a string in double quotes, or the body of a here-document. The grammar gives line breaks no node. */
export function quotedValue(node: Node, variables: Variables): string {
  const escape = node.type === 'string' ? /\\([$`"\\\n])/g : /\\([$`\\\n])/g;
  const { text, startIndex } = node;
  const literal = (from: number, to?: number): string =>
    text.slice(from, to).replace(escape, (_, char: string) => (char === '\n' ? '' : char));
  let value = '';
  let done = 0;
  for (const child of node.namedChildren.filter(({ type }) => !type.endsWith('_content'))) {
    // The grammar counts the blanks before an expansion as a part of it.
    const lead = child.text.length - child.text.trimStart().length;
    const name = /^\s*\$\{?(\w+)\}?$/.exec(child.text)?.[1];
    value += literal(done, child.startIndex - startIndex + lead);
    value += variables.get(name ?? '') ?? valueOf(child, variables);
    done = child.endIndex - startIndex;
  }
  return value + literal(done);
}

/** As `printf` and `$'…'` read backslashes. */
export function unescaped(text: string): string {
  return text.replace(/\\(.)/g, (whole, char: string) => ESCAPES[char] ?? whole);
}
