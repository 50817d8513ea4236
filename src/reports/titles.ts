import type { Node } from 'web-tree-sitter';
import type { Definition } from '../symbols/functions';
import { grammarFor } from '../symbols/languages';
import { withSyntaxTree } from '../symbols/parser';
import { hasTitledTests } from './source-files';

/** The line of the test with these names, in a file whose tests are named by strings. */
export type TitleFinder = (names: readonly string[]) => number | undefined;

const BLOCK = /^[xf]?(describe|context|suite|it|test|specify)(?:$|[.(`])/;
const SUITES = new Set(['describe', 'context', 'suite']);
/** What a template literal or a table fills in. */
const PLACEHOLDER = /\$\{[^}]*\}|\$[a-z][\w.]*|%[psdifjo#]/gi;
const ANY = '\0';

export async function titleFinder(
  path: string,
  text: string,
  definitions: readonly Definition[],
): Promise<TitleFinder | undefined> {
  if (path.endsWith('_test.go')) return goFinder(text.split('\n'), definitions);
  const grammar = hasTitledTests(path) ? grammarFor(path, text) : undefined;
  const tests = grammar && (await withSyntaxTree(grammar.wasm, text, testsIn));
  return tests && javascriptFinder(tests);
}

/** A subtest is a suite's method, or a string in its test, in which Go has turned each space into `_`. */
function goFinder(lines: readonly string[], definitions: readonly Definition[]): TitleFinder {
  const byName = new Map(definitions.map((each) => [each.name.split('.').at(-1), each]));
  return ([id = '']) => {
    const [name, ...subtests] = id.replace(/#\d+$/, '').split('/');
    const test = byName.get(name);
    if (!test) return undefined;
    const body = lines.slice(test.start - 1, test.end).map((line) => line.replaceAll(' ', '_'));
    const literal = subtests
      .map((_, index) => body.findIndex((line) => line.includes(`"${subtests.slice(index).join('/')}"`)))
      .find((index) => index >= 0);
    if (literal !== undefined) return test.start + literal;
    return ((subtests[0]?.startsWith('Test') && byName.get(subtests[0])) || test).nameLine;
  };
}

interface TitledTest {
  /** Those of its suites, then its own, each reduced to its `essence`. */
  readonly titles: readonly string[];
  readonly line: number;
}

function testsIn(root: Node): TitledTest[] {
  const tests: TitledTest[] = [];
  const suites: { title: string; endIndex: number }[] = [];
  for (const call of root.descendantsOfType('call_expression')) {
    const callee = call.childForFieldName('function');
    const kind = BLOCK.exec(callee?.text.slice(0, 20) ?? '')?.[1];
    const first = call.childForFieldName('arguments')?.firstNamedChild;
    if (!kind || !first || callee?.childForFieldName('property')?.text === 'each') continue;
    while (call.startIndex >= (suites.at(-1)?.endIndex ?? Infinity)) suites.pop();
    const isLiteral = first.type === 'string' || first.type === 'template_string';
    const title = isLiteral ? essence(first.text.slice(1, -1).replace(PLACEHOLDER, ANY)) : ANY;
    if (SUITES.has(kind)) suites.push({ title, endIndex: call.endIndex });
    else
      tests.push({
        titles: [...suites.map((suite) => suite.title), title],
        line: first.startPosition.row + 1,
      });
  }
  return tests;
}

/** Without what runners put between titles or take out of them, and without escapes. */
function essence(title: string): string {
  return title.replace(/[\s>›#\\:-]/g, '');
}

function javascriptFinder(tests: readonly TitledTest[]): TitleFinder {
  const spellings = [
    ...tests.map(({ titles, line }) => ({ text: titles.join(''), line })),
    ...tests.map(({ titles, line }) => ({ text: titles.at(-1) ?? '', line })),
    // An id's names end where a bracket seems to begin its parameter.
    ...tests.map(({ titles, line }) => ({ text: titles.join('').split('[', 1)[0] ?? '', line })),
  ];
  const exact = new Map(spellings.toReversed().map(({ text, line }) => [text, line]));
  const templates = spellings
    .map(({ text, line }) => ({ parts: text.split(ANY), line }))
    .filter(({ parts }) => parts.length > 1 && parts.some(Boolean))
    .sort((a, b) => b.parts.join('').length - a.parts.join('').length);
  return (names) => {
    const wanted = essence(names.join(''));
    return wanted === ''
      ? undefined
      : (exact.get(wanted) ?? templates.find(({ parts }) => fits(wanted, parts))?.line);
  };
}

function fits(text: string, [head = '', ...parts]: readonly string[]): boolean {
  const tail = parts.pop() ?? '';
  let from = head.length;
  for (const part of parts) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.startsWith(head) && text.slice(from).endsWith(tail);
}
