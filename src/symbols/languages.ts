import cSharp from '@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm';
import cpp from '@vscode/tree-sitter-wasm/wasm/tree-sitter-cpp.wasm';
import go from '@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm';
import java from '@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm';
import javascript from '@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm';
import python from '@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm';
import rust from '@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm';
import tsx from '@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm';
import typescript from '@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm';
import c from 'tree-sitter-c/tree-sitter-c.wasm';
import type { Node } from 'web-tree-sitter';
import { C_FAMILY } from './c-family';
import { JAVASCRIPT } from './javascript';
import { declare, named, type Rules } from './rule';

export interface Grammar {
  readonly wasm: string;
  readonly rules: Rules;
}

/** The bare name in a type such as `*Stack[T]` or `&'a mut io::Reader<T>`. */
function typeName(type: Node | null): Node | null {
  return type?.descendantsOfType('type_identifier')[0] ?? type;
}

const PYTHON: Rules = { ...named('class', 'class_definition'), ...named('function', 'function_definition') };

const JAVA: Rules = {
  ...named('class', 'class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration'),
  ...named('class', 'annotation_type_declaration'),
  ...named('function', 'method_declaration', 'constructor_declaration', 'compact_constructor_declaration'),
  ...named('scope', 'enum_constant', 'variable_declarator'),
};

// Namespaces are left out of names, as Java's packages are.
const C_SHARP: Rules = {
  ...named('class', 'class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration'),
  ...named('class', 'struct_declaration'),
  ...named('function', 'method_declaration', 'constructor_declaration', 'local_function_statement'),
  destructor_declaration: (node) => {
    const name = node.childForFieldName('name');
    return declare('function', name, `~${name?.text}`);
  },
  operator_declaration: (node) => {
    const operator = node.childForFieldName('operator');
    return declare('function', operator, `operator${operator?.text}`);
  },
  conversion_operator_declaration: (node) => {
    const type = node.childForFieldName('type');
    return declare('function', type, `operator ${type?.text}`);
  },
  indexer_declaration: (node) => declare('function', node.childForFieldName('parameters'), 'this[]'),
  // A property with no code of its own is a field.
  property_declaration: (node) =>
    node.descendantsOfType(['block', 'arrow_expression_clause']).length > 0
      ? declare('function', node.childForFieldName('name'))
      : undefined,
};

const GO: Rules = {
  ...named('class', 'type_spec'),
  ...named('function', 'function_declaration'),
  method_declaration: (node) => {
    const name = node.childForFieldName('name');
    return declare('function', name, `${typeName(node.childForFieldName('receiver'))?.text}.${name?.text}`);
  },
};

const RUST: Rules = {
  ...named('class', 'struct_item', 'enum_item', 'union_item', 'trait_item'),
  ...named('function', 'function_item', 'function_signature_item', 'macro_definition'),
  ...named('scope', 'mod_item'),
  impl_item: (node) => declare('scope', typeName(node.childForFieldName('type'))),
};

const GRAMMARS: readonly (readonly [RegExp, Grammar])[] = [
  [/\.py[iw]?$/, { wasm: python, rules: PYTHON }],
  [/\.java$/, { wasm: java, rules: JAVA }],
  [/\.go$/, { wasm: go, rules: GO }],
  [/\.rs$/, { wasm: rust, rules: RUST }],
  [/\.[ch]$/, { wasm: c, rules: C_FAMILY }],
  [/\.([ch](pp|xx|\+\+)|cc|hh|[it]pp|inl|cuh?)$/, { wasm: cpp, rules: C_FAMILY }],
  [/\.cs$/, { wasm: cSharp, rules: C_SHARP }],
  [/\.([cm]?js|jsx)$/, { wasm: javascript, rules: JAVASCRIPT }],
  [/\.[cm]?ts$/, { wasm: typescript, rules: JAVASCRIPT }],
  [/\.tsx$/, { wasm: tsx, rules: JAVASCRIPT }],
];

const CPP_ONLY = /^[ \t]*(class\s+\w|namespace\b|template\s*<|(public|private|protected):)|\w::\w/m;

/** The text decides whether a `.h` file is C or C++. */
export function grammarFor(path: string, text: string): Grammar | undefined {
  const name = path.endsWith('.h') && CPP_ONLY.test(text) ? `${path}pp` : path.toLowerCase();
  return GRAMMARS.find(([extension]) => extension.test(name))?.[1];
}
