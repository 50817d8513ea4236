import type { Node } from 'web-tree-sitter';
import { type Declaration, declare, named, type Rule, type Rules } from './rule';

const FUNCTION = /^(arrow_function|function_expression|generator_function)$/;
const TRANSPARENT = /^(parenthesized|as|satisfies)_expression$/;

function kindOf(value: Node | null): Declaration['kind'] | undefined {
  if (!value) return undefined;
  if (TRANSPARENT.test(value.type)) return kindOf(value.firstNamedChild);
  if (FUNCTION.test(value.type)) return 'function';
  if (value.type === 'class') return 'class';
  if (value.type === 'object') return 'scope';
  // `memo(() => …)` wraps a function, whereas `items.map(() => …)` only uses one.
  const wraps =
    value.type === 'call_expression' &&
    /^(React\.)?\w+$/.test(value.childForFieldName('function')?.text ?? '');
  const wrapped = wraps ? kindOf(value.childForFieldName('arguments')?.firstNamedChild ?? null) : undefined;
  return wrapped === 'function' ? wrapped : undefined;
}

/** A value that takes its name from what it is assigned to. */
function binding(targetField: string, valueField: string): Rule {
  return (node) => {
    const kind = kindOf(node.childForFieldName(valueField));
    const target = node.childForFieldName(targetField);
    if (!kind || !target || target.type.endsWith('_pattern')) return undefined;
    if (target.text === 'module.exports')
      return kind === 'scope' ? undefined : declare(kind, target, 'default');
    return declare(kind, target, target.text.replace(/^((module\.)?exports|this)\.|\.prototype\b|['"]/g, ''));
  };
}

export const JAVASCRIPT: Rules = {
  ...named(
    'class',
    'class_declaration',
    'abstract_class_declaration',
    'interface_declaration',
    'enum_declaration',
  ),
  ...named('function', 'function_declaration', 'generator_function_declaration', 'function_signature'),
  ...named('function', 'method_definition', 'abstract_method_signature'),
  ...named('scope', 'internal_module'),
  // In a class it is an overload; elsewhere it only describes a type.
  method_signature: (node) =>
    node.parent?.type === 'class_body' ? declare('function', node.childForFieldName('name')) : undefined,
  variable_declarator: binding('name', 'value'),
  assignment_expression: binding('left', 'right'),
  pair: binding('key', 'value'),
  field_definition: binding('property', 'value'),
  public_field_definition: binding('name', 'value'),
  export_statement: (node) => {
    const value = node.childForFieldName('value');
    const kind = kindOf(value);
    return kind && kind !== 'scope' ? declare(kind, value, 'default') : undefined;
  },
};
