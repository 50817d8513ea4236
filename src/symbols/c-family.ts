import type { Node } from 'web-tree-sitter';
import { declare, type Rule, type Rules } from './rule';

const NAME = /^((field_|type_|qualified_)?identifier|(destructor|operator)_name|operator_cast|template_\w+)$/;

/** `a::Box<T>::get` becomes `a.Box.get`, so that a method has one name inside its class and outside it. */
function dotted(node: Node | null): string {
  if (!node) return '';
  switch (node.type) {
    case 'qualified_identifier':
    case 'template_type':
    case 'template_function':
    case 'template_method':
      return ['scope', 'name']
        .map((field) => dotted(node.childForFieldName(field)))
        .filter(Boolean)
        .join('.');
    case 'operator_cast':
      return `operator ${node.childForFieldName('type')?.text}`;
    default:
      return node.text.replace(/\s*::\s*/g, '.').replace(/^operator\s+(?=\W)/, 'operator');
  }
}

const functionDefinition: Rule = (node) => {
  let declarator = node.childForFieldName('declarator');
  let takesParameters = false;
  while (declarator && !NAME.test(declarator.type)) {
    takesParameters ||= declarator.type === 'function_declarator';
    declarator = declarator.childForFieldName('declarator') ?? declarator.lastNamedChild;
  }
  const name = dotted(declarator);
  if (takesParameters || /\boperator /.test(name)) return declare('function', declarator, name);
  // `class EXPORT Name {…}` and `MACRO namespace name {…}` parse as functions, but for their parameters.
  const type = node.childForFieldName('type');
  return declare(type?.type.endsWith('_specifier') ? 'class' : 'scope', declarator, name);
};

const typeWithBody: Rule = (node) => {
  if (!node.childForFieldName('body')) return undefined;
  const alias = node.parent?.type === 'type_definition' ? node.parent.childForFieldName('declarator') : null;
  const name = node.childForFieldName('name') ?? (alias?.type === 'type_identifier' ? alias : null);
  return declare('class', name, dotted(name));
};

export const C_FAMILY: Rules = {
  function_definition: functionDefinition,
  class_specifier: typeWithBody,
  struct_specifier: typeWithBody,
  union_specifier: typeWithBody,
  enum_specifier: typeWithBody,
  namespace_definition: (node) => {
    const name = node.childForFieldName('name');
    return declare('scope', name, dotted(name));
  },
};
