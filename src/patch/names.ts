// File names as patches spell them. Strings here hold one byte per character.

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
const QUOTED = /^"((?:[^"\\]|\\.)*)"/;
const TIMESTAMP = /(?<![ \t])[ \t]+\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?( [-+]\d\d:?\d\d)?$/;
/** In one name. Each costs a pass over the line. */
const MAX_SPACES = 100;

export function unquote(text: string): string {
  const quoted = QUOTED.exec(text)?.[1];
  if (quoted === undefined) return text;
  return quoted.replace(/\\([0-3][0-7]{2}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
}

export function quote(name: string): string {
  const escaped = name.replace(/[^ -~]|["\\]/g, (byte) =>
    byte === '"' || byte === '\\' ? `\\${byte}` : `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === name ? name : `"${escaped}"`;
}

export function decodeName(name: string): string {
  return Buffer.from(name, 'latin1').toString();
}

/** Drops `a/` or `b/`. A name with no folder is taken whole, as Git takes it. */
export function withoutPrefix(name: string): string {
  return name.slice(name.indexOf('/') + 1).replace(/\/+/g, '/');
}

/** The name after `---` or `+++`, with its prefix; undefined for `/dev/null`. */
export function spelledName(text: string): string | undefined {
  const name = QUOTED.test(text) ? unquote(text) : text.replace(TIMESTAMP, '').replace(/\t.*/, '');
  return name.trim() === '/dev/null' ? undefined : name;
}

export function sideName(text: string): string | undefined {
  const name = spelledName(text);
  return name && withoutPrefix(name);
}

/** `diff -N` marks the side on which a file is absent by dating it to the epoch. */
export function isDatedToEpoch(text: string): boolean {
  return Date.parse(TIMESTAMP.exec(text)?.[0].trim() ?? '') === 0;
}

/** The names after `diff --git`. With spaces they are only certain when both agree; renames say theirs later. */
export function spelledPair(text: string): [string, string] | undefined {
  let gap = -1;
  for (let tries = 0; tries < MAX_SPACES && (gap = text.indexOf(' ', gap + 1)) >= 0; tries++) {
    const [before, after] = [unquote(text.slice(0, gap)), unquote(text.slice(gap + 1))];
    if (withoutPrefix(before) === withoutPrefix(after)) return [before, after];
  }
  return undefined;
}

export function commonName(text: string): string | undefined {
  const name = QUOTED.test(text) ? unquote(text) : spelledPair(text)?.[0];
  return name && withoutPrefix(name);
}
