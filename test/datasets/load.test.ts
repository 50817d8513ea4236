import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { loadDataset } from '../../src/datasets/load';
import { sampleFolder } from '../../src/datasets/sample';
import { selectTask } from '../../src/datasets/select';
import { quietJob } from '../../src/model/job';
import { tempFolder } from '../support/folders';
import { idOf, jsonl, namesIn, parquet, row } from './rows';

const OPTIONS = { cacheFolder: tempFolder(), env: { HF_HUB_OFFLINE: '1' } };
const load = (source, job = quietJob()) => loadDataset(source, OPTIONS, job);
const loadFile = (content, job?) => load(join(tempFolder({ data: content }), 'data'), job);
const problemsIn = ({ rejected }) => rejected.map(({ where, reason }) => `${where}: ${reason}`);

function assertProblems(dataset, ...patterns) {
  assert.equal(dataset.rejected.length, patterns.length, problemsIn(dataset).join('\n'));
  patterns.forEach((pattern, index) => assert.match(problemsIn(dataset)[index], pattern));
}

describe('loadDataset of a file', () => {
  const rows = [row('a'), row('b')];
  const lines = jsonl(...rows);
  const FORMS = {
    'JSON Lines': lines,
    'JSON Lines with blank lines and no final newline': `\n${lines.replace('\n', '\n \n').trim()}`,
    'JSON Lines with CRLF': lines.replaceAll('\n', '\r\n'),
    'two files with byte order marks, joined': rows.map((value) => `\uFEFF${jsonl(value)}`).join(''),
    'UTF-16': Buffer.from(`\uFEFF${lines}`, 'utf16le'),
    'big-endian UTF-16 with no byte order mark': Buffer.from(lines, 'utf16le').swap16(),
    'a list': JSON.stringify(rows),
    'an indented list': JSON.stringify(rows, null, 2),
    'a list with a row on each line': `[\n${rows.map((value) => JSON.stringify(value)).join(',\n')}\n]\n`,
    'rows keyed by id': JSON.stringify({ a: rows[0], b: rows[1] }, null, 2),
    'indented objects in a row': rows.map((value) => JSON.stringify(value, null, 2)).join('\n'),
    Parquet: parquet(rows, { rowGroupSize: 1 }),
  };
  for (const [form, content] of Object.entries(FORMS)) {
    it(`reads ${form}`, async () => {
      const { tasks, rejected } = await loadFile(content);
      assert.deepEqual(rejected, []);
      assert.deepEqual(
        tasks.map(({ origin }) => origin.row),
        rows,
      );
    });
  }

  it('keeps characters whole across the chunks of a large file', async () => {
    const large = row('a', { problem_statement: '€🙂'.repeat(50_000) });
    for (const encoding of ['utf8', 'utf16le']) {
      assert.deepEqual((await loadFile(Buffer.from(jsonl(large), encoding))).tasks[0].origin.row, large);
    }
  });

  it('turns Parquet values into plain JSON', async () => {
    const { tasks } = await loadFile(parquet([row('a', { count: 7n, made: new Date(0), share: NaN })]));
    assert.deepEqual(
      tasks[0].origin.row,
      row('a', { count: 7, made: '1970-01-01T00:00:00.000Z', share: null }),
    );
  });

  it('rejects each bad row with its line and reason, and loads the rest', async () => {
    const dataset = await loadFile(
      Buffer.concat([
        Buffer.from(
          `{"cut": \n${jsonl(row('a'), 7, row('b', { FAIL_TO_PASS: [] }), { title: 'x' }, row('a'))}\n`,
        ),
        Buffer.from(jsonl(row('c', { problem_statement: 'é' })), 'latin1'),
        Buffer.from(jsonl(row('d')) + jsonl(row('e')).slice(0, 40)),
      ]),
    );
    assert.deepEqual(namesIn(dataset), ['a', 'd']);
    assertProblems(
      dataset,
      /line 1: .*not valid JSON/,
      /line 3: .*not a JSON object/,
      /line 4: .*FAIL_TO_PASS/,
      /line 5: .*columns: title/,
      /line 6: .*already used by data, line 2/,
      /line 8: .*not valid UTF-8/,
      /line 10: .*not valid JSON/,
    );
  });

  it('rejects a damaged Parquet row group alone', async () => {
    const dataset = await loadFile(parquet(rows, { rowGroupSize: 1 }).fill(0xff, 4, 40));
    assert.deepEqual(namesIn(dataset), ['b']);
    assertProblems(dataset, /rows 1 to 1: .*damaged/);
  });

  const UNUSABLE = {
    'an empty file': ['', /holds no tasks/],
    'an empty list': ['[]\n', /holds no tasks/],
    'a Git LFS pointer': [
      'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n',
      /LFS pointer/,
    ],
    'a compressed file': [gzipSync(lines), /compressed/],
    'a saved web page': ['<!DOCTYPE html>\n<html>', /web page/],
    'a cut Parquet file': [parquet(rows).subarray(0, 100), /incomplete Parquet/],
    'a table': ['id,repo\n1,2\n', /cannot be read as Parquet, JSON Lines or JSON/],
  };
  for (const [name, [content, message]] of Object.entries(UNUSABLE)) {
    it(`says what is wrong with ${name}`, () =>
      assert.rejects(loadFile(content), { name: 'BenchError', message }));
  }

  it('names the line on which a document breaks', () =>
    assert.rejects(loadFile('[\n  {"a": 1},\n  {"a" 2}\n]\n'), ({ details }) =>
      /on line 3/.test(details[0]),
    ));

  it('does not take a mistyped file for a Hub dataset', () =>
    assert.rejects(load('data/tasks.jsonl'), { code: 'source-not-found' }));

  it('stops when it is cancelled', async () => {
    const reason = new Error('Stop.');
    await assert.rejects(loadFile(lines, quietJob({ signal: AbortSignal.abort(reason) })), reason);
  });
});

describe('loadDataset of a folder', () => {
  const task = (folder, name) => ({
    [`${folder}/instance.json`]: JSON.stringify(row(name)),
    [`${folder}/problem_statement.md`]: 'Do it.',
    [`${folder}/patch.diff`]: '',
    [`${folder}/test_patch.diff`]: '',
  });

  it('reads one task, and does not look inside it for more', async () => {
    assert.deepEqual(namesIn(await load(tempFolder({ ...task('.', 'a'), ...task('inner', 'b') }))), ['a']);
  });

  it('finds nested and linked tasks in natural order, once each, past a broken one', async () => {
    const root = tempFolder({
      ...task('repo/t10', 'b'),
      ...task('repo/t9', 'a'),
      ...task('.git/t', 'hidden'),
      ...task('twin', 'a'),
      'repo/broken/instance.json': '{',
      'README.md': '',
    });
    symlinkSync(root, join(root, 'loop'), 'junction');
    symlinkSync(tempFolder(task('.', 'c')), join(root, 'shared'), 'junction');
    const dataset = await load(root);
    assert.deepEqual(namesIn(dataset), ['a', 'b', 'c']);
    assertProblems(dataset, /^repo.broken: .*instance\.json/, /^twin: .*already used by repo.t9/);
  });

  it('says when there is no task in it', () =>
    assert.rejects(load(tempFolder({ 'a/b.txt': '' })), { code: 'no-tasks' }));

  it('warns that a split does not apply', async () => {
    const codes = [];
    const job = quietJob({ warn: ({ code }) => codes.push(code) });
    await loadDataset(tempFolder(task('.', 'a')), { ...OPTIONS, split: 'lite' }, job);
    assert.deepEqual(codes, ['split-ignored']);
  });

  it('knows the sample by name', async () => {
    assert.deepEqual(selectTask(await load('sample')).origin, { folder: sampleFolder() });
  });
});

describe('selectTask', () => {
  const broken = row('broken', { FAIL_TO_PASS: [] });
  let dataset;
  before(async () => (dataset = await loadFile(jsonl(row('cart'), row('invoices'), broken))));

  it('needs no id when there is one task', async () => {
    assert.equal(selectTask(await loadFile(jsonl(row('cart')))).id, idOf('cart'));
    assert.equal(selectTask(dataset, idOf('invoices')).id, idOf('invoices'));
    assert.throws(() => selectTask(dataset), {
      code: 'task-required',
      details: [idOf('cart'), idOf('invoices')],
    });
  });

  it('suggests ids for a part of one, or a slip', () => {
    for (const id of ['CART', idOf('catr')]) {
      assert.throws(() => selectTask(dataset, id), {
        code: 'unknown-task',
        details: [`Did you mean ${idOf('cart')}?`],
      });
    }
    assert.throws(() => selectTask(dataset, 'other'), { code: 'unknown-task', details: [] });
  });

  it('gives the reason why the task was rejected', async () => {
    const reason = ({ code, details }) =>
      code === 'malformed-task' && /line \d: .*FAIL_TO_PASS/.test(details[0]);
    assert.throws(() => selectTask(dataset, idOf('broken')), reason);
    const onlyBroken = await loadFile(jsonl(broken));
    assert.throws(() => selectTask(onlyBroken), reason);
  });
});
