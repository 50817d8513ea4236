import type { Comparison } from '../report';
import { matchLine } from '../text';

const PYTEST_ASSERT = /^(?:AssertionError: )?assert (.* == .*)$/s;
const UNITTEST_ASSERT = /^AssertionError: (?:\w+ differ: )?(.* != .*)$/s;
const OPERATORS = new Set(['==', '!=', '<', '<=', '>', '>=', 'and', 'or', 'not', 'in', 'is']);
const DIFF_LINE = /^[-+? ] /;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const STRING = /^(['"]).*\1$/;

/** The two sides of a failed equality. The left one is taken for the actual value, as is the custom. */
export function comparedInPython(message: string): Comparison | undefined {
  const lines = message.split('\n');
  const assertion = lines.findIndex((line) => PYTEST_ASSERT.test(line));
  return assertion < 0 ? comparedByUnittest(lines) : comparedByPytest(lines.slice(assertion));
}

function comparedByPytest([assertion = '', ...rest]: readonly string[]): Comparison | undefined {
  const expression = PYTEST_ASSERT.exec(assertion)?.[1] ?? '';
  if (!expression.includes('...')) return operands(expression, '==');

  const truncated = rest.some((line) => line.includes('...Full output truncated'));
  const details = rest.filter((line) => line.startsWith('  ')).map((line) => line.slice(2));
  const fullDiff = details.findIndex((line) => line.startsWith('Full diff:'));
  const hasDiff = fullDiff >= 0 || /^['"]/.test(expression);
  const diff = hasDiff && !truncated ? sidesOfDiff(details.slice(fullDiff + 1), '+') : undefined;
  return diff ?? differingItems(details);
}

/** Without `-v`, pytest shows only where two collections differ. */
function differingItems(details: readonly string[]): Comparison | undefined {
  const pairs = details.flatMap((line) => {
    const item = matchLine(/^At index \d+ diff: (.*)$|^(\{.*\} != \{.*\})$/, line);
    return (item && !line.includes('...') && operands(item[1] ?? item[2] ?? '', '!=')) || [];
  });
  if (pairs.length === 0) return undefined;
  return {
    actual: pairs.map(({ actual }) => actual).join('\n'),
    expected: pairs.map(({ expected }) => expected).join('\n'),
  };
}

function comparedByUnittest([assertion = '', ...details]: readonly string[]): Comparison | undefined {
  const expression = UNITTEST_ASSERT.exec(assertion)?.[1];
  if (expression === undefined) return undefined;
  if (/\[\d+ chars\]|\[truncated\]/.test(expression)) return sidesOfDiff(details, '-');

  // Prose can hold `!=` too, but only the values' own words surround it here.
  const [actual = '', operator, expected = '', next = ':'] = outerWords(expression);
  const isEquality = operator === '!=' && (next === ':' || next === 'within');
  return isEquality ? readable(actual, expected) : undefined;
}

function operands(expression: string, operator: string): Comparison | undefined {
  const words = outerWords(expression);
  const at = words.indexOf(operator);
  if (at < 1 || at === words.length - 1) return undefined;
  if (words.some((word, index) => index !== at && OPERATORS.has(word))) return undefined;
  return readable(words.slice(0, at).join(' '), words.slice(at + 1).join(' '));
}

/** Strings of several lines compare better as those lines. */
function readable(actual: string, expected: string): Comparison {
  const isText = STRING.test(actual) && STRING.test(expected) && `${actual}${expected}`.includes('\\n');
  const unquote = (repr: string): string =>
    repr.slice(1, -1).replace(/\\([n\\'"])/g, (_, char: string) => (char === 'n' ? '\n' : char));
  return isText ? { actual: unquote(actual), expected: unquote(expected) } : { actual, expected };
}

/** Rebuilds both texts from the output of `difflib.ndiff`. */
function sidesOfDiff(lines: readonly string[], actualMark: '+' | '-'): Comparison | undefined {
  const diff = lines.filter((line) => DIFF_LINE.test(line));
  const side = (mark: string): string[] =>
    diff.filter((line) => line[0] === ' ' || line[0] === mark).map((line) => line.slice(2));
  if (!diff.some((line) => /^[-+]/.test(line))) return undefined;
  return { actual: side(actualMark).join('\n'), expected: side(actualMark === '+' ? '-' : '+').join('\n') };
}

/** Splits at the spaces outside quotes and brackets. */
function outerWords(text: string): string[] {
  const words: string[] = [];
  const awaited: string[] = [];
  let start = 0;
  for (let index = 0; index < text.length; index++) {
    const char = text.charAt(index);
    const closer = awaited.at(-1);
    if (char === closer) awaited.pop();
    else if (closer === '"' || closer === "'") index += char === '\\' ? 1 : 0;
    else if (char === '"' || char === "'") awaited.push(char);
    else if (char === '<' && !/\w/.test(text.charAt(index + 1))) continue;
    else if (CLOSERS[char]) awaited.push(CLOSERS[char]);
    else if (char === ' ' && closer === undefined) {
      words.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return [...words, text.slice(start)];
}
