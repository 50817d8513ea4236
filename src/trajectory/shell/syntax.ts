// Turns a script into a flat list of pipelines, with loops unrolled and variables filled in.
import bash from '@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm';
import type { Node } from 'web-tree-sitter';
import { withSyntaxTree } from '../../symbols/parser';
import { UNKNOWN } from '../place';
import { expand, quotedValue, valueOf, type Variables } from './words';

export interface Command {
  argv: string[];
  /** A here-document or here-string. */
  input?: string;
  inputFile?: string;
  outputFile?: { readonly name: string; readonly appends: boolean };
}

export interface Pipeline {
  readonly commands: Command[];
  /** How it follows the one before. */
  readonly joint: ';' | '&&' | '||';
  /** In a branch or a loop that may not have run. */
  readonly isConditional: boolean;
  /** As written. */
  text: string;
}

/** Commands of our own making: a subshell's bounds, a filter that mixes several outputs, and what did not parse. */
export const [ENTER, LEAVE, MIX, UNPARSED] = ['(', ')', '|', '?'];

const MOST_PIPELINES = 500;
const MOST_DEPTH = 200;
const CONDITIONAL = /^(if|while|case|c_style_for)_statement$/;

export async function parseScript(script: string): Promise<Pipeline[]> {
  const pipelines = await withSyntaxTree(bash, script, (root) => new Flattener().flatten(root));
  return pipelines ?? [{ commands: [{ argv: [UNPARSED] }], joint: ';', isConditional: false, text: script }];
}

/**
 * The grammar hangs a redirection on the whole list before it, and what follows a here-document's marker on the
 * here-document. So this goes by the order of the text, and not by the shape of the tree.
 */
class Flattener {
  private readonly pipelines: Pipeline[] = [];
  private readonly variables: Variables = new Map();
  /** What a pipe or a redirection would apply to: one pipeline, or all those of a group. */
  private last: Pipeline[] = [];
  private joint: Pipeline['joint'] | '|' = ';';
  private conditions = 0;
  private depth = 0;

  flatten(root: Node): Pipeline[] {
    this.visit(root);
    return this.pipelines;
  }

  private visit(node: Node): void {
    if (++this.depth > MOST_DEPTH) this.add([UNPARSED], node.text);
    else this.dispatch(node);
    this.depth--;
  }

  private dispatch(node: Node): void {
    switch (node.type) {
      case '&&':
      case '||':
      case '|':
        return void (this.joint = node.type);
      case '|&':
        return void (this.joint = '|');
      case 'command':
        return this.command(node);
      case 'test_command':
        return this.add(['test'], node.text);
      case 'ERROR':
        return this.add([UNPARSED], node.parent?.text ?? node.text);
      case 'variable_assignment':
        return this.assign(node);
      case 'file_redirect':
      case 'herestring_redirect':
      case 'heredoc_redirect':
        return this.redirect(node);
      case 'function_definition':
      case 'heredoc_body':
        return;
      case 'subshell':
      case 'compound_statement':
      case 'for_statement':
        return this.group(node);
      default:
        if (CONDITIONAL.test(node.type)) return this.group(node);
        for (const child of node.children) this.visit(child);
    }
  }

  private add(argv: string[], text: string): void {
    if (this.joint === '|') {
      for (const pipeline of this.last) {
        pipeline.commands.push(...(this.last.length > 1 ? [{ argv: [MIX] }] : []), { argv: [...argv] });
        pipeline.text += ` | ${text}`;
      }
    } else {
      this.last = [{ commands: [{ argv }], joint: this.joint, isConditional: this.conditions > 0, text }];
      this.pipelines.push(...this.last);
    }
    this.joint = ';';
  }

  private command(node: Node): void {
    // After a bare `==`, the grammar takes the rest of the line for a pattern.
    if (node.children.some(({ type }) => type === '==') && /[;&|]/.test(node.text))
      return this.add([UNPARSED], node.text);
    const words = [...node.childrenForFieldName('name'), ...node.childrenForFieldName('argument')];
    this.add(
      words.flatMap((word) => expand(word, this.variables)),
      node.text,
    );
    for (const child of node.children) if (child.type.endsWith('_redirect')) this.redirect(child);
  }

  private assign(node: Node): void {
    const value = node.childForFieldName('value');
    const name = node.childForFieldName('name')?.text ?? '';
    this.variables.set(name, value ? valueOf(value, this.variables) : '');
    this.add(['true'], node.text);
  }

  private group(node: Node): void {
    // What is piped into a group does not reach the screen as it is.
    if (this.joint === '|') this.add(['read'], 'read');
    const first = this.pipelines.length;
    const isConditional = CONDITIONAL.test(node.type);
    if (isConditional) this.conditions++;
    if (node.type === 'subshell') this.add([ENTER], '');
    if (node.type === 'for_statement') this.loop(node);
    else for (const child of node.children) this.visit(child);
    if (node.type === 'subshell') this.add([LEAVE], '');
    if (isConditional) this.conditions--;
    this.last = this.pipelines.slice(first).filter(({ text }) => text !== '');
  }

  private loop(node: Node): void {
    const body = node.childForFieldName('body');
    const values = node.childrenForFieldName('value').flatMap((word) => expand(word, this.variables));
    for (const value of values) {
      if (!body || this.pipelines.length > MOST_PIPELINES) return this.add([UNPARSED], node.text);
      this.variables.set(
        node.childForFieldName('variable')?.text ?? '',
        /[*?]/.test(value) ? UNKNOWN : value,
      );
      this.visit(body);
    }
  }

  private redirect(node: Node): void {
    const commands = this.last.flatMap((pipeline) => pipeline.commands.at(-1) ?? []);
    const wordsOf = (field: string): string[] =>
      node.childrenForFieldName(field).flatMap((word) => expand(word, this.variables));
    if (node.type === 'file_redirect') {
      const [name = UNKNOWN, ...more] = wordsOf('destination');
      const operator = /^\d*[<>&|]+/.exec(node.text)?.[0] ?? '';
      commands.forEach((command, index) => {
        command.argv.push(...more);
        if (operator === '<') command.inputFile = name;
        else if (/^[1&]?>[>|]?$/.test(operator))
          command.outputFile = { name, appends: operator.endsWith('>>') || index > 0 };
      });
      return;
    }
    for (const command of commands) {
      command.input = this.inputOf(node);
      command.argv.push(...wordsOf('argument'));
    }
    if (node.type === 'heredoc_redirect') for (const child of node.children) this.visit(child);
  }

  private inputOf(node: Node): string {
    if (node.type === 'herestring_redirect')
      return `${node.lastNamedChild ? valueOf(node.lastNamedChild, this.variables) : ''}\n`;
    const [start, body] = ['heredoc_start', 'heredoc_body'].map((type) =>
      node.children.find((child) => child.type === type),
    );
    if (!body) return '';
    // The grammar leaves the first line's indent out of the body.
    const indent = /[ \t]*$/.exec(node.text.slice(0, body.startIndex - node.startIndex))?.[0] ?? '';
    const text = indent + (/['"\\]/.test(start?.text ?? '') ? body.text : quotedValue(body, this.variables));
    return node.text.startsWith('<<-') ? text.replace(/^\t+/gm, '') : text;
  }
}
