import type { SourceLine } from '../model/score';

/** A test id taken apart. `names` are the classes or modules around the test, then the test's own name. */
export interface TestId {
  readonly spelling: 'pytest' | 'unittest' | 'junit' | 'cargo' | 'plain';
  /** What stands for the file: its path, a Python module, an outermost Java class or a Rust test binary. */
  readonly unit: string;
  readonly names: readonly string[];
  /** With its brackets, as the runner wrote it. */
  readonly parameter?: string;
}

const PYTEST = /^([^[]*?\.py|[^[:./]*[./][^[:]*(?=::))(?:::([^[]*)(\[.*)?)?$/s;
const JUNIT = /^([\p{L}\w.$]+)#([^([{]*)(.+)?$/su;
/** Only the name of the class tells it from a JavaScript test under its suite. */
const GRADLE = /^((?:[a-z]\w*\.)+[A-Z][\w$]*|Test[A-Z][\w$]*|[A-Z][\w$]*Tests?) > ([\w$]+) ?([([{].*)?$/s;
const UNITTEST_VERBOSE = /^([\p{L}\w]+) \(([\p{L}\w.]+)\)(?: ([([].*))?$/su;
const DOTTED = /^([\p{L}\w$]+(?:\.[\p{L}\w$]+)+)(?: ([([].*))?$/su;
const CARGO = /^[\p{L}\w-]+(?:::[\p{L}\w#]+)+$/u;
const PYTHON_TEST_MODULE = /^test_|^tests$|_tests?$/;

export function parseTestId(id: string): TestId {
  const pytest = PYTEST.exec(id);
  // A docstring may end with the name of a file.
  if (pytest && (pytest[2] !== undefined || !/ [^/]*$/.test(id))) {
    // Before version 4, pytest put `()` between a class and its methods.
    const names = pytest[2]?.split('::').filter((name) => name !== '' && name !== '()') ?? [];
    return { spelling: 'pytest', unit: pytest[1] ?? '', names, parameter: pytest[3] };
  }
  const junit = JUNIT.exec(id) ?? GRADLE.exec(id);
  if (junit) return javaId(junit[1] ?? '', junit[2]?.trim(), junit[3]);

  const verbose = UNITTEST_VERBOSE.exec(id);
  if (verbose) {
    // Python 3.11 began to repeat the method inside the parentheses.
    const [, method = '', owner = '', parameter] = verbose;
    return pythonId(owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`, parameter);
  }
  const dotted = DOTTED.exec(id);
  if (dotted) return isJavaClass(id) ? javaId(id) : pythonId(dotted[1] ?? '', dotted[2]);

  if (CARGO.test(id)) {
    const [unit = '', ...names] = id.split('::');
    return { spelling: 'cargo', unit, names };
  }
  return { spelling: 'plain', unit: id, names: [] };
}

/**
 * The id's place in a tree of file, class, test and parameter. Never empty. Given the test's location, a docstring or
 * bare name goes under its file, and so do the tests beside it that are named by module.
 */
export function testPath(id: string, location?: SourceLine): string[] {
  const { spelling, unit, names, parameter } = parseTestId(id);
  if (location && spelling === 'plain') return [location.path, id];
  const file = location && spelling === 'unittest' ? location.path : unit;
  return [file, ...names, ...(parameter ? [parameter] : [])];
}

/** Whether a listed id names the test that a runner calls `printed`, perhaps by its bare name. */
export function isSameTest(listed: string, printed: string): boolean {
  const path = testPath(printed);
  return listed === path.at(-1) || testPath(listed).join('\n') === path.join('\n');
}

function javaId(className: string, method?: string, parameter?: string): TestId {
  const [unit = '', ...nested] = className.split('$');
  const names = [...nested, method ?? ''].filter(Boolean);
  return { spelling: 'junit', unit, names, parameter: parameter === '()' ? undefined : parameter };
}

function pythonId(dotted: string, parameter?: string): TestId {
  const parts = dotted.split('.');
  const firstClass = parts.findIndex((part, index) => index > 0 && isCapitalised(part));
  const moduleLength = firstClass > 0 ? firstClass : moduleLengthWithoutClass(parts);
  return {
    spelling: 'unittest',
    unit: parts.slice(0, moduleLength).join('.'),
    names: parts.slice(moduleLength),
    parameter,
  };
}

function moduleLengthWithoutClass(parts: readonly string[]): number {
  const lastModule = parts.slice(0, -1).findLastIndex((part) => PYTHON_TEST_MODULE.test(part));
  return lastModule < 0 ? parts.length : lastModule + 1;
}

/** A class alone is spelled alike in both languages, so only naming customs tell them apart. */
function isJavaClass(dotted: string): boolean {
  const [last = '', ...owners] = dotted.split('.').reverse();
  return isCapitalised(last) && !owners.some((part) => PYTHON_TEST_MODULE.test(part));
}

function isCapitalised(name: string): boolean {
  return /^_*\p{Lu}/u.test(name);
}
