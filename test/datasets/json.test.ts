import assert from 'node:assert/strict';
import fc from 'fast-check';
import { MEGABYTE } from '../../src/datasets/bytes';
import { jsonItems } from '../../src/datasets/json/items';
import { MAX_NESTING, MAX_ROW_BYTES } from '../../src/datasets/json/row';

const RUNS = { seed: 20261225, numRuns: 300 };

async function* inChunks(text, size) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

async function itemsOf(chunks) {
  const items = [];
  for await (const item of jsonItems(chunks, 'data')) items.push(item);
  return items;
}

const valuesIn = (items) => items.flatMap((item) => ('value' in item ? [item.value] : []));
const summaryOf = (items) =>
  items.map(({ place, value, reason }) => `${place}: ${reason ?? JSON.stringify(value)}`);
const summary = async (text) => summaryOf(await itemsOf(inChunks(text, 7)));

describe('jsonItems', () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'"\\{}[],:\n\r é🙂\uFEFF') });
  const field = fc.oneof(tricky, fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }));
  const rows = fc
    .array(fc.dictionary(fc.constantFrom('a', 'b', '}"{'), field), { minLength: 1, maxLength: 20 })
    .map((list) => JSON.parse(JSON.stringify(list.map((row, id) => ({ id, ...row })))));
  const chunkSize = fc.integer({ min: 1, max: 300 });

  const indent = (text) => text.replaceAll('\n', '\n  ');
  /** Each takes the text of every row. */
  const LAYOUTS = {
    series: (texts) => texts.join('\n'),
    list: (texts) => `[${indent(`\n${texts.join(',\n')}`)}\n]`,
    keyed: (texts) => `{${indent(`\n${texts.map((text, id) => `"t-${id}": ${text}`).join(',\n')}`)}\n}`,
  };
  const layout = fc.constantFrom(...Object.keys(LAYOUTS));

  it('gives what JSON.parse gives, and where, in any layout and for any chunks', () =>
    fc.assert(
      fc.asyncProperty(
        rows,
        layout,
        fc.constantFrom('', ' ', '\t'),
        fc.constantFrom('\n', '\r\n', ''),
        chunkSize,
        async (list, name, space, lineEnd, size) => {
          const text = LAYOUTS[name](list.map((row) => JSON.stringify(row, null, space))).replaceAll(
            '\n',
            lineEnd,
          );
          const items = await itemsOf(inChunks(text, size));
          assert.deepEqual(
            items.map(({ value }) => value),
            list,
          );
          for (const [id, { place, key, span }] of items.entries()) {
            const bytes = Buffer.from(text);
            const own = bytes.toString('utf8', span.start, span.end);
            assert.equal(key, name === 'keyed' ? `t-${id}` : undefined);
            assert.deepEqual(key ? JSON.parse(`{${own}}`)[key] : JSON.parse(own), list[id]);
            assert.equal(parseInt(place.slice(5)), bytes.toString('utf8', 0, span.start).split('\n').length);
          }
        },
      ),
      RUNS,
    ));

  it('loses no other row when one is cut short anywhere', () =>
    fc.assert(
      fc.asyncProperty(
        rows,
        fc.constantFrom('series', 'list'),
        fc.constantFrom('', '  '),
        fc.nat(),
        fc.nat(),
        chunkSize,
        async (list, name, space, which, where, size) => {
          fc.pre(list.length > 1);
          const texts = list.map((row) => JSON.stringify(row, null, space));
          const cut = which % list.length;
          texts[cut] = texts[cut].slice(0, 1 + (where % (texts[cut].length - 1)));
          const items = await itemsOf(inChunks(LAYOUTS[name](texts), size));
          assert.deepEqual(valuesIn(items), list.toSpliced(cut, 1));
          assert.equal(items.length, list.length);
        },
      ),
      RUNS,
    ));

  it('ends on any text, with items or a refusal', () =>
    fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom(...'"\\{}[],:\n 1', '{"a":1}', '"k-1":'), size: 'medium' }),
        chunkSize,
        async (text, size) => {
          const outcome = (chunks) =>
            itemsOf(chunks).then(summaryOf, ({ code }) => assert.equal(code, 'malformed-dataset'));
          assert.deepEqual(await outcome(inChunks(text, size)), await outcome(inChunks(text, Infinity)));
        },
      ),
      RUNS,
    ));

  const ONE_ITEM = {
    'a trajectory': {
      info: { exit_status: 'done' },
      messages: [{ role: 'user' }],
      trajectory_format: 'x-1.1',
    },
    'a report': { resolved: true, FAIL_TO_PASS: { success: [] }, PASS_TO_PASS: { success: [] } },
    'text keyed by id': { 'acme__shop-1': 'diff' },
    'an empty object': {},
  };
  for (const [name, value] of Object.entries(ONE_ITEM)) {
    it(`keeps ${name} whole`, async () => {
      assert.deepEqual(await summary(JSON.stringify(value, null, 1)), [`line 1: ${JSON.stringify(value)}`]);
    });
  }

  it('reads the NaN and Infinity that Python writes as null', async () => {
    assert.deepEqual(await summary('{"a": NaN, "b": [-Infinity], "c": "\\"NaN"}'), [
      'line 1: {"a":null,"b":[null],"c":"\\"NaN"}',
    ]);
  });

  const BROKEN = {
    'a list on one line': ['[{"a":1},{"a":oops},{"a":3}]', /^line 1, row 2: .*not valid JSON/],
    'an indented list': ['[\n {"a": 1},\n {\n  "a" 2\n },\n {"a": 3}\n]', /^line 3, row 2: .* on line 4\.$/],
    'a keyed object': [
      '{\n "x": {"a": 1},\n "y": {\n  "a": "cut\n },\n "z": {"a": 3}\n}',
      /^line 3, key y: .* on line 4\.$/,
    ],
    'a list that is cut between rows': ['[{"a":1},\n{"a":3},', /^line 1: The list is never closed/],
    'lines under a title': ['My tasks\n{"a":1}\n{"a":3}', /^line 1: .*not valid JSON/],
    'lines after one that starts like a keyed object': [
      '{"meta": {"cut\n{"a":1}\n{"a":3}',
      /^line 1.*not valid JSON/,
    ],
  };
  for (const [name, [text, problem]] of Object.entries(BROKEN)) {
    it(`reads the rest of ${name}`, async () => {
      const items = await itemsOf(inChunks(text, 5));
      assert.deepEqual(valuesIn(items), [{ a: 1 }, { a: 3 }]);
      assert.equal(items.length, 3);
      assert.match(summaryOf(items.filter(({ reason }) => reason))[0], problem);
    });
  }

  it('gives the rows after a broken first line without reading far ahead', async () => {
    for (const first of ['{"a": [', '{"a": "cut', '{', '[', '{"a": {"b":']) {
      let lines = 0;
      async function* endless() {
        yield Buffer.from(`${first}\n`);
        while (++lines < 1000) yield Buffer.from('{"a": 1}\n');
      }
      for await (const item of jsonItems(endless(), 'data')) if ('value' in item) break;
      assert.ok(lines < 200, `${lines} lines were read after ${first}`);
    }
  });

  it('refuses a row that is nested too deep, and reads the rest', async () => {
    const nested = (depth) => `{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
    const texts = [nested(MAX_NESTING), nested(MAX_NESTING + 1), nested(1_000_000), '{"a":1}'];
    for (const text of [texts.join('\n'), `[${texts.join()}]`]) {
      const items = await itemsOf(inChunks(text, 4096));
      assert.deepEqual(
        items.map(({ reason }) => /more than 200 levels/.test(reason)),
        [false, true, true, false],
      );
      assert.deepEqual(items[3].value, { a: 1 });
    }
  });

  it('refuses a row that is too large, and reads the rest', async () => {
    for (const [start, between, end] of [
      ['', '\n', ''],
      ['[', ',', ']'],
      ['{"x-1":', ',"x-2":', '}'],
    ]) {
      async function* chunks() {
        yield Buffer.from(`${start}{"a":"`);
        const filler = Buffer.alloc(MEGABYTE, 'x');
        for (let size = 0; size <= MAX_ROW_BYTES; size += MEGABYTE) yield filler;
        yield Buffer.from(`"}${between}{"a":1}${end}`);
      }
      const [large, small, ...others] = await itemsOf(chunks());
      assert.match(summaryOf([large])[0], /^line 1.*within 64 MB/);
      assert.deepEqual([small.value, others], [{ a: 1 }, []]);
    }
  });
});
