/** Python's white space, as a pattern. Unlike `\s`, it has four separators and U+0085, and lacks U+FEFF. */
export const SPACE = String.raw`[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]`;

const ONE_SPACE = new RegExp(SPACE);
const SPACES = new RegExp(`${SPACE}+`);

/** As `str.strip()`. A pattern for trailing space would take quadratic time. */
export function strip(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && ONE_SPACE.test(text.charAt(start))) start++;
  while (start < end && ONE_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** As `str.split()[:limit]`. */
export function words(text: string, limit?: number): string[] {
  const stripped = strip(text);
  return stripped ? stripped.split(SPACES, limit) : [];
}

/** All of the text when it lacks the separator. */
export function before(text: string, separator: string): string {
  const index = text.indexOf(separator);
  return index < 0 ? text : text.slice(0, index);
}

/** No parser makes anything of an empty line. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]+/g) ?? [];
}

/** As Python reads a text file: a lone carriage return ends a line too. */
export function universalNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
