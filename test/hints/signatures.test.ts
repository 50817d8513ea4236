import assert from 'node:assert/strict';
import fc from 'fast-check';
import { newSignatures } from '../../src/hints/signatures';

/**
 * Each case is source, then `→`, then its signatures with `|` between them. `§` stands for statements, `¤` for an
 * expression, and `¶` for a comment: none of them may ever show.
 */
const PYTHON = [
  '¶\n@cache\n¶\n@other(lambda: ¤)\nasync def top(a, key=lambda x: ¤) -> int:  ¶\n    ¶\n    """secret"""\n    § → @cache\n@other(lambda: ...)\nasync def top(a, key=lambda x: ...) -> int:',
  'class Box(Base):\n    size = ¤\n    def get(\n        self,  ¶\n    ): § → class Box(Base): | def get(\n    self,\n):',
  'def outer():\n    def secret(): §\n    class Secret: pass → def outer():',
];
const JAVASCRIPT = [
  'export async function load(done = () => { § }, /* secret */) { § } → export async function load(done = () => ..., )',
  'export const add = (a, b) => ¤; → export const add = (a, b) =>',
  'const n = ¤, twice = function (a) { § }; → twice = function (a)',
  'const Row = memo((props) => ¤, (a, b) => ¤); → const Row = memo((props) =>',
  'class Store extends Base { n = ¤; static { function secret() {} } on = () => { § }; *all() { § } } → class Store extends Base | on = () => | *all()',
  'const api = { key: ¤, get() { § }, put: (a) => ¤ }; → get() | put: (a) =>',
  'exports.Thing = class { n = ¤; }; → exports.Thing = class',
  'export default function () { § } → export default function ()',
  'app.get("/", () => { const secret = () => ¤; }); →',
];
const TYPESCRIPT = [
  ...JAVASCRIPT,
  '@View({ make() { § } })\nexport abstract class A<T> {\n  @Input()\n  set v(v: T) { § }\n  abstract draw(): { x: 1 };\n} → @View({ make() ... })\nexport abstract class A<T> | @Input()\nset v(v: T) | abstract draw(): { x: 1 }',
  'interface Options { secret: 1 }\nenum Kind { Secret } → interface Options | enum Kind',
  'const id = ((a: { b: 1 }): void => { § }) as Id; → const id = ((a: { b: 1 }): void =>',
];
const C = [
  '¶\nstatic int *\nmake(int n /* secret */)\n{ § } → static int *\nmake(int n )',
  'typedef struct { int secret; } Node; → typedef struct Node',
  'enum Kind { SECRET = ¤ }; → enum Kind',
];
const CASES = {
  'a.py': PYTHON,
  'a.js': JAVASCRIPT,
  'a.ts': TYPESCRIPT,
  'a.tsx': TYPESCRIPT,
  'a.c': C,
  'a.cpp': [
    ...C,
    'template <typename T>\nclass Box : public B { int secret; Box(T t) : secret(¤) { § } }; → template <typename T>\nclass Box : public B | Box(T t)',
    'Cup::Cup() try : secret(¤) { § } catch (...) { § } → Cup::Cup()',
    'void run(F f = [] { § }) const { § } → void run(F f = [] ...) const',
    'auto f = [] { struct Secret { int a; }; }; →',
  ],
  'A.java': [
    '/** secret */\n@Deprecated\nclass A<T> extends B { int n = ¤; A() { § } <U> U get(U u) throws E { § } } → @Deprecated\nclass A<T> extends B | A() | <U> U get(U u) throws E',
    'interface Shape { int area(); default int twice() { § } } → interface Shape | int area(); | default int twice()',
    'record P(int x) { P { § } static { class Secret {} } }\nenum Op { SECRET(¤) } → record P(int x) | P | enum Op',
    '@interface Tag { int secret() default 1; } → @interface Tag',
  ],
  'A.cs': [
    '[Serializable]\nclass Cart : B { Cart(int n) : base(¤) { § } ~Cart() { § } int Sum(int a) => ¤; } → [Serializable]\nclass Cart : B | Cart(int n) | ~Cart() | int Sum(int a)',
    'struct S { int N => ¤; int M { get { § } } = ¤; int this[int i] => ¤; int this[S s] { get => ¤; } } → struct S | int N | int M | int this[int i] | int this[S s]',
    'class O { F Make { get; } = () => { § }; static O operator +(O a, O b) => ¤; static implicit operator int(O a) { § } } → class O | F Make | static O operator +(O a, O b) | static implicit operator int(O a)',
    'enum Kind { Secret }\nrecord R(int X) { int secret; } → enum Kind | record R(int X)',
  ],
  'a.go': [
    '¶\nfunc (s *Stack[T]) Push(item T) (n int, err error) { § } → func (s *Stack[T]) Push(item T) (n int, err error)',
    'type Stack[T any] struct { secret []T } → type Stack[T any] struct',
    'type (\n\tID int\n\tShape interface { Secret() }\n) → type ID int | type Shape interface',
    'var f = func() { type secret int } →',
  ],
  'a.rs': [
    '/// secret\n#[inline]\n¶\npub fn go<T>(a: [T; { ¤ }]) -> T where T: Copy { § } → #[inline]\npub fn go<T>(a: [T; ...]) -> T where T: Copy',
    'pub struct Point(Secret);\nenum Kind { Secret } → pub struct Point | enum Kind',
    'trait Shape { fn area(&self); }\nimpl Shape for u8 { fn area(&self) { § } } → trait Shape | fn area(&self); | fn area(&self)',
    'macro_rules! square ( ($x:expr) => { § }; ); → macro_rules! square',
  ],
};

const EXPRESSIONS = ['secret', 'secret(1, "}){:")', 'secret[0] + (secret * 2)', 'secret("é𝒳", secret)'];

/** `pick` chooses among what may fill a hole. */
function sourceOf(path, cases, pick = (options) => options[0]) {
  const isPython = path.endsWith('.py');
  const call = () => `secret(${pick(EXPRESSIONS)});`;
  const statements = () =>
    pick([call(), `${call()} ${call()}`, ...(isPython ? [] : [`if (secret) { ${call()} }\n/* secret */`])]);
  const source = cases.map((each) => each.split(' →')[0]).join('\n');
  return `${source}\n`
    .replaceAll('¶', isPython ? '# secret' : '// secret')
    .replaceAll('§', statements)
    .replaceAll('¤', () => pick(EXPRESSIONS));
}

const expectedOf = (cases) => cases.flatMap((each) => each.split(' → ')[1]?.split(' | ') ?? []);
const signaturesIn = async (path, text) =>
  (await newSignatures(path, '', text)).map((each) => each.signature);

describe("gold's signatures", () => {
  for (const [path, cases] of Object.entries(CASES)) {
    it(`stop where each body of ${path} starts`, async () => {
      assert.deepEqual(await signaturesIn(path, sourceOf(path, cases)), expectedOf(cases));
    });
  }

  const files = fc.constantFrom(...Object.keys(CASES)).chain((path) => {
    const cases = fc.shuffledSubarray(CASES[path], { minLength: 1 });
    return fc.tuple(fc.constant(path), cases, fc.infiniteStream(fc.nat()), fc.constantFrom('\n', '\r\n'));
  });
  const filled = (path, cases, numbers, lineEnd) =>
    sourceOf(path, cases, (options) => options[numbers.next().value % options.length]).replaceAll(
      '\n',
      lineEnd,
    );

  it('never hold a body, and do not depend on one', async () => {
    await fc.assert(
      fc.asyncProperty(files, async ([path, cases, numbers, lineEnd]) => {
        const [one, another] = [filled(path, cases, numbers, lineEnd), filled(path, cases, numbers, '\n')];
        const found = await newSignatures(path, '', one);
        assert.equal(found.length, expectedOf(cases).length);
        assert.doesNotMatch(JSON.stringify(found), /secret/i);
        assert.deepEqual(await newSignatures(path, one, another), []);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('hold no statement even of a file that breaks off', async () => {
    await fc.assert(
      fc.asyncProperty(files, fc.nat(), async ([path, cases, numbers, lineEnd], length) => {
        const text = filled(path, cases, numbers, lineEnd);
        const found = await signaturesIn(path, text.slice(0, length % text.length));
        assert.doesNotMatch(found.join('\n'), /secret[([]/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('tell a changed signature from an added overload, and ignore a new layout', async () => {
    const before = 'class A { void f(int a) {} void g(int a) {} void h(int a, int b) {} }';
    const after =
      'class A { void f(long a) {} void g(int a) {} void g() {} void h(\n  int a,\n  int b\n) { x(); } }';
    assert.deepEqual(await newSignatures('A.java', before, after), [
      { name: 'A.f', kind: 'function', owner: 'A', signature: 'void f(long a)', change: 'changed' },
      { name: 'A.g', kind: 'function', owner: 'A', signature: 'void g()', change: 'added' },
    ]);
  });

  it('say which trait a method implements', async () => {
    const debug = 'impl Debug for P { fn fmt(&self) {} }\n';
    const found = await newSignatures('a.rs', debug, debug + debug.replace('Debug', 'Display'));
    assert.deepEqual(
      found.map(({ owner, change }) => [owner, change]),
      [['impl Display for P', 'added']],
    );
  });
});
