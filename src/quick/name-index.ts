import type { SourceLine } from '../model/score';

/** A function, a test macro's last argument, or the title that a call such as `it` or `test` is given. */
const DECLARATION = new RegExp(
  [
    String.raw`\b(?:def|fn|func|function|void)\s+(\w+)`,
    String.raw`^\s*(?:TYPED_)?TEST\w*\(\w+,\s*(\w+)`,
    String.raw`\b(?:it|test|should|specify|Run|TEST_CASE|SECTION|SUBCASE)(?:\.\w+)*\s*\(?\s*(?:'((?:\\.|[^'\\])+)'|"((?:\\.|[^"\\])+)"|${'`([^`]+)`'}|\{([^}]+)\})`,
  ].join('|'),
);
const LINE_CHARS = 500;

/** Finds a test of any runner by its name, whatever case, spacing and `test` prefix its id gives that. */
export class NameIndex {
  private readonly places = new Map<string, SourceLine>();

  /** Of namesakes, the one in the earliest of `paths` is found. */
  constructor(paths: readonly string[], texts: ReadonlyMap<string, string>) {
    for (const path of paths) {
      for (const [index, line] of (texts.get(path) ?? '').split('\n').entries()) {
        const name = DECLARATION.exec(line.slice(0, LINE_CHARS))?.slice(1).find(Boolean);
        const key = name && keyOf(name);
        if (key && !this.places.has(key)) this.places.set(key, { path, line: index + 1 });
      }
    }
  }

  /** An id ends with the test's name after those of its groups, or starts with it before a case's. */
  find(id: string): SourceLine | undefined {
    const whole = id.slice(0, LINE_CHARS);
    for (const text of [whole, whole.replace(/ with data set .*| - \.\/.*|[[(/].*/s, '')]) {
      for (const { index } of text.matchAll(/(?<=^|[\s.:#/>])[^\s.:#/>]/g)) {
        const place = this.places.get(keyOf(text.slice(index)));
        if (place) return place;
      }
    }
    return undefined;
  }
}

function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '')
    .replace(/^test/, '');
}
