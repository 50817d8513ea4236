// File names as patches spell them. Strings here hold one byte per character.

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
const QUOTED = /^"((?:[^"\\]|\\.)*)"/;
const TIMESTAMP = /[ \t]+\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?( [-+]\d\d:?\d\d)?$/;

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
function withoutPrefix(name: string): string {
  return name.slice(name.indexOf('/') + 1).replace(/\/+/g, '/');
}

/** The name after `---` or `+++`; undefined for `/dev/null`. */
export function sideName(text: string): string | undefined {
  const name = QUOTED.test(text) ? unquote(text) : text.replace(TIMESTAMP, '').replace(/\t.*/, '');
  return name.trim() === '/dev/null' ? undefined : withoutPrefix(name);
}

/** `diff -N` marks the side on which a file is absent by dating it to the epoch. */
export function isDatedToEpoch(text: string): boolean {
  return Date.parse(TIMESTAMP.exec(text)?.[0].trim() ?? '') === 0;
}

/** The name after `diff --git`. With spaces it is only certain when both sides agree; renames say theirs later. */
export function commonName(text: string): string | undefined {
  if (QUOTED.test(text)) return withoutPrefix(unquote(text));
  for (const { index } of text.matchAll(/ /g)) {
    const name = withoutPrefix(text.slice(0, index));
    if (name === withoutPrefix(unquote(text.slice(index + 1)))) return name;
  }
  return undefined;
}
