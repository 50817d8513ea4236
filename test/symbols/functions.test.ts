import assert from 'node:assert/strict';
import fc from 'fast-check';
import { definitionsIn } from '../../src/symbols/functions';

/** A line that names a definition ends in `« kind name first-last`, with lines relative to itself. */
const CASES = {
  'a.py': `
import os
@cache
@other(1)
def top(a):                      « function top -2 +3
    def inner(): pass
    class Local: pass
    return "é𝒳"
class Outer(Base):               « class Outer 0 +6
    size = 1
    class Inner:                 « class Outer.Inner 0 +1
        async def run(self): ... « function Outer.Inner.run 0 0
    @property
    def name(self):              « function Outer.name -1 +1
        return 1
if os.name == "nt":
    def path(): return 1         « function path 0 0
else:
    try:
        def path(): return 2     « function path 0 0
    except ImportError:
        pass`,
  'A.java': `
package a.b;
@Deprecated
public class A<T> {                       « class A -1 +14
  /** Makes one. */
  A(int x) {}                             « function A.A 0 0
  @Override
  public <U> String toString() {          « function A.toString -1 +2
    return new Object() { int local() { return 1; } }.toString();
  }
  interface Shape {                       « class A.Shape 0 +2
    int area();                           « function A.Shape.area 0 0
  }
  enum Op { ADD {                         « class A.Op 0 +1
    int apply() { return 1; } } }         « function A.Op.ADD.apply 0 0
  record P(int x) {                       « class A.P 0 +1
    P {} }                                « function A.P.P 0 0
}`,
  'a.go': `
package a
type Stack[T any] struct {                « class Stack 0 +2
	items []T
}
func (s *Stack[T]) Push(item T) {         « function Stack.Push 0 +2
	f := func() {}
}
func (Point) String() string { return "" } « function Point.String 0 0
func New() {}                             « function New 0 0`,
  'a.rs': `
#[derive(Debug)]
pub struct Point<T>(T);                   « class Point -1 0
impl<'a, T> fmt::Display for &'a geo::Point<T> {
    #[inline]
    // Why.
    #[must_use]
    fn fmt(&self) {                       « function Point.fmt -3 +2
        fn inner() {}
    }
}
trait Shape {                             « class Shape 0 +3
    fn area(&self) -> f64;                « function Shape.area 0 0
    fn twice(&self) -> f64 { 2.0 }        « function Shape.twice 0 0
}
mod util {
    pub async fn go() {}                  « function util.go 0 0
}
impl Shape for u8 { fn area() {} }        « function u8.area 0 0
macro_rules! square { () => {}; }         « function square 0 0`,
  'a.c': `
int declared(void);
typedef struct {
  int class;
} Node;                                   « class Node -2 0
static PyObject *
make(PyObject *new, int template)         « function make -1 +3
{
  return new;
}
#ifdef WIN
void (*handler(int n))(int) { return 0; } « function handler 0 0
#endif
struct Node *first(struct List *list) {}  « function first 0 0`,
  'a.cpp': `
namespace geo::flat {
template <typename T>
class Box {                               « class geo.flat.Box -1 +6
  Box() {}                                « function geo.flat.Box.Box 0 0
  ~Box() {}                               « function geo.flat.Box.~Box 0 0
  T &get();
  bool operator ==(Box b) const {}        « function geo.flat.Box.operator== 0 0
  operator bool() const { return true; }  « function geo.flat.Box.operator bool 0 0
};
template <typename T>
T &Box<T>::get() { return t; }            « function geo.flat.Box.get -1 0
}
void geo::Line::draw() {}                 « function geo.Line.draw 0 0
namespace { int hidden() { return 1; } }  « function hidden 0 0
extern "C" { void plain() {} }            « function plain 0 0
class API Shape {                         « class Shape 0 +2
  int area() { return 1; }                « function Shape.area 0 0
};`,
  'c.h': `
static inline int add(int new) { return new; } « function add 0 0`,
  'cpp.h': `
class A {                                 « class A 0 +2
  int f() { return 1; }                   « function A.f 0 0
};`,
  'A.cs': `
namespace Shop.Core {
  [Serializable]
  public class Cart {                     « class Cart -1 +12
    public Cart() {}                      « function Cart.Cart 0 0
    ~Cart() {}                            « function Cart.~Cart 0 0
    public int Size { get; set; }
    public int Total => 1;                « function Cart.Total 0 0
    [Obsolete]
    public void Add<T>(T item) {          « function Cart.Add -1 +2
      void Local() {}
    }
    public static Cart operator +(Cart a, Cart b) => a; « function Cart.operator+ 0 0
    public static implicit operator int(Cart a) => 1;   « function Cart.operator int 0 0
    public int this[int i] => i;          « function Cart.this[] 0 0
  }
}`,
  'a.js': `
export async function load() {            « function load 0 +2
  const inner = () => 1;
}
export const add = (a, b) =>              « function add 0 +1
  a + b;
const total = items.map((item) => item.size);
function* walk() {}                       « function walk 0 0
class Store {                             « class Store 0 +3
  static #make() {}                       « function Store.#make 0 0
  onClick = () => {};                     « function Store.onClick 0 0
}
Store.prototype.clear = function () {};   « function Store.clear 0 0
module.exports.save = () => {};           « function save 0 0
const api = {
  get() {},                               « function api.get 0 0
  'put': () => {},                        « function api.put 0 0
};
(function () { function wrapped() {} })(); « function wrapped 0 0
export default function () {}             « function default 0 0`,
  'a.jsx': `
const Row = memo(() => <li>{1}</li>);     « function Row 0 0`,
  'a.ts': `
@Component({})
export abstract class View<T> {           « class View -1 +6
  constructor(private a: T) {}            « function View.constructor 0 0
  @Input()
  set value(v: T) {}                      « function View.value -1 0
  abstract draw(): void;                  « function View.draw 0 0
  private go = async (): Promise<T> => <T>a; « function View.go 0 0
}
interface Options { run(): void }         « class Options 0 0
export function pick(a: string): void;    « function pick 0 0
export function pick(a: unknown) {}       « function pick 0 0
namespace Util {
  export const id = ((a) => a) as Id;     « function Util.id 0 0
}`,
  'a.tsx': `
export const App = <T,>(p: T) => <div />; « function App 0 0
export default function Page() {          « function Page 0 +2
  return <App />;
}`,
};

function read(annotated) {
  const lines = annotated.split('\n');
  const expected = lines.flatMap((line, index) => {
    const [, kind, name, first, last] = /« (\w+) (.+) (\S+) (\S+)$/.exec(line) ?? [];
    const nameLine = index + 1;
    return kind
      ? [{ name, kind, start: nameLine + Number(first), end: nameLine + Number(last), nameLine }]
      : [];
  });
  return { text: lines.map((line) => line.replace(/\s*«.*/, '')).join('\n'), expected };
}

describe('definitionsIn', () => {
  for (const [path, annotated] of Object.entries(CASES)) {
    const { text, expected } = read(annotated);
    it(`finds the definitions of ${path}, with either line ending and a byte order mark`, async () => {
      assert.deepEqual(await definitionsIn(path, text), expected);
      assert.deepEqual(await definitionsIn(path, `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`), expected);
    });
  }

  it('tells a language with no grammar from a file with no definitions', async () => {
    assert.equal(await definitionsIn('a.rb', 'def f; end'), undefined);
    assert.deepEqual(await definitionsIn('a.py', ''), []);
  });

  it('finds what stands around broken syntax', async () => {
    const found = await definitionsIn('a.py', 'def a():\n  pass\ndef b():\n  x = = 1\ndef c():\n  pass\n');
    assert.deepEqual(
      found.map(({ name }) => name),
      ['a', 'b', 'c'],
    );
  });

  it('survives very deep nesting', async () => {
    const text = `x = ${'['.repeat(20_000)}${']'.repeat(20_000)};\nfunction f() {}`;
    assert.equal((await definitionsIn('a.js', text))[0].name, 'f');
  });

  it('stays inside the text whatever is cut out of it', async () => {
    const cut = fc.tuple(fc.constantFrom(...Object.keys(CASES)), fc.nat(500), fc.nat(120));
    await fc.assert(
      fc.asyncProperty(cut, async ([path, from, length]) => {
        const whole = read(CASES[path]).text;
        const text = whole.slice(0, from) + whole.slice(from + length);
        for (const { name, start, nameLine, end } of await definitionsIn(path, text)) {
          assert.doesNotMatch(name, /^$|undefined/);
          assert.ok(1 <= start && start <= nameLine && nameLine <= end && end <= text.split('\n').length);
        }
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});
