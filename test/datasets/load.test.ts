import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import { MEGABYTE } from '../../src/datasets/bytes';
import { MAX_REJECTIONS } from '../../src/datasets/catalog';
import { findTask, loadDataset } from '../../src/datasets/load';
import { sampleFolder } from '../../src/datasets/sample';
import { quietJob } from '../../src/model/job';
import { tempFolder } from '../support/folders';
import { assertProblems, idOf, jsonl, LFS_POINTER, namesIn, parquet, row } from './rows';

const OPTIONS = { cacheFolder: tempFolder(), env: { HF_HUB_OFFLINE: '1' } };
const load = (source, job = quietJob()) => loadDataset(source, OPTIONS, job);
const fileOf = (content, name = 'data') => join(tempFolder({ [name]: content }), name);
const loadFile = (content, job?) => load(fileOf(content), job);
const rowsIn = async ({ tasks, read }) =>
  (await Promise.all(tasks.map(({ id }) => read(id, quietJob())))).map(({ origin }) => origin.row);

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
    'rows that have their id only as a key': JSON.stringify(
      Object.fromEntries(rows.map(({ instance_id, ...others }) => [instance_id, others])),
    ),
    'an indented list with CRLF, in UTF-16': Buffer.from(
      `\uFEFF${JSON.stringify(rows, null, '\t').replaceAll('\n', '\r\n')}`,
      'utf16le',
    ),
    Parquet: parquet(rows, { rowGroupSize: 1 }),
    gzip: gzipSync(lines),
    'gzip in several members': Buffer.concat(
      [lines.slice(0, 99), lines.slice(99)].map((part) => gzipSync(Buffer.from(part))),
    ),
    'gzip padded with zeros': Buffer.concat([gzipSync(lines), Buffer.alloc(40_000)]),
    'gzip of gzip of UTF-16': gzipSync(gzipSync(Buffer.from(`\uFEFF${lines}`, 'utf16le'))),
    'gzip of Parquet': gzipSync(parquet(rows)),
  };
  for (const [form, content] of Object.entries(FORMS)) {
    it(`reads ${form}`, async () => {
      const dataset = await load(fileOf(content, 'mes données/Tâches.PARQUET'));
      assert.deepEqual(dataset.rejected, []);
      assert.deepEqual(await rowsIn(dataset), rows);
    });
  }

  it('keeps characters whole across the chunks of a large file', async () => {
    const large = row('a', { problem_statement: '€🙂'.repeat(100_000) });
    for (const encoding of ['utf8', 'utf16le']) {
      const both = [large, row('b')];
      assert.deepEqual(await rowsIn(await loadFile(Buffer.from(jsonl(...both), encoding))), both);
    }
  });

  it('turns Parquet values into plain JSON', async () => {
    const dataset = await loadFile(parquet([row('a', { count: 7n, made: new Date(0), share: NaN })]));
    assert.deepEqual(
      (await rowsIn(dataset))[0],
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

  it('rejects a bad row of a list or a keyed object by line and field', async () => {
    const [a, bad, c] = [row('a'), row('b', { PASS_TO_PASS: 7 }), row('c')];
    const listed = await loadFile(JSON.stringify([a, bad, null, c], null, 2));
    assertProblems(
      listed,
      /^data, line 17, row 2: .*PASS_TO_PASS/,
      /^data, line 30, row 3: .*not a JSON object/,
    );
    const keyed = await loadFile(JSON.stringify({ 'x-0': null, 'x-1': a, 'x-2': bad, 'x-3': c }, null, 2));
    assertProblems(keyed, /^data, line 2, key x-0: /, /^data, line 18, key x-2: .*PASS_TO_PASS/);
    assert.deepEqual([listed, keyed].map(namesIn), [
      ['a', 'c'],
      ['a', 'c'],
    ]);
  });

  it('loads the rows before a break in gzip data, and reports the break', async () => {
    const whole = gzipSync(lines);
    const cut = await loadFile(Buffer.concat([whole, gzipSync(jsonl(row('c'))).subarray(0, -30)]));
    assert.deepEqual(await rowsIn(cut), rows);
    assertProblems(cut, /line 3: .*not valid JSON/, /from line 3 on: .*cut short/);
    const damaged = await loadFile(
      Buffer.concat([gzipSync(lines + ' '.repeat(MEGABYTE)), Buffer.from('junk')]),
    );
    assert.deepEqual(namesIn(damaged), ['a', 'b']);
    assertProblems(damaged, /from line 3 on: .*is damaged/);
  });

  it('keeps a bounded number of rejections, and counts the others', async () => {
    const dataset = await loadFile(`${'{"cut\n'.repeat(MAX_REJECTIONS + 50)}${jsonl(row('a'), row('a'))}`);
    assert.deepEqual(namesIn(dataset), ['a']);
    assert.equal(dataset.rejected.length, MAX_REJECTIONS + 1);
    assert.equal(dataset.rejected.at(-1).reason, '51 more could not be read.');
    assert.equal(dataset.rejectedCount, MAX_REJECTIONS + 51);
  });

  it('counts every rejection when no task can be read', async () => {
    const found = findTask(fileOf('{}\n'.repeat(2000)), undefined, OPTIONS, quietJob());
    await assert.rejects(found, ({ details }) => details.at(-1) === 'and 1995 more');
  });

  it('reads any task of many, and knows where a repeated id was first', async () => {
    const many = Array.from({ length: 1000 }, (_, index) => row(`n${index}`));
    const dataset = await loadFile(jsonl(...many, many[3]));
    assert.deepEqual(
      dataset.tasks.map(({ id }) => id),
      many.map(({ instance_id }) => instance_id),
    );
    for (const index of [0, 499, 500, 999])
      assert.deepEqual((await dataset.read(idOf(`n${index}`), quietJob())).origin.row, many[index]);
    assertProblems(dataset, /line 1001: .*already used by data, line 4\./);
    await assert.rejects(dataset.read('other', quietJob()), { code: 'unknown-task' });
  });

  it('tells apart ids that have the same hash', async () => {
    const twins = ['plumless', 'buckeroo'].map((name) => row(name));
    assert.equal(new Set(twins.map(({ instance_id }) => crc32(instance_id))).size, 1);
    assert.deepEqual(await rowsIn(await loadFile(jsonl(...twins))), twins);
  });

  it('notices that the file changed after it was listed', async () => {
    const path = fileOf(lines);
    const dataset = await load(path);
    writeFileSync(path, lines.replaceAll('twice', 'thrice'));
    await assert.rejects(dataset.read(idOf('a'), quietJob()), { code: 'source-changed' });
  });

  it('rejects a damaged Parquet row group alone', async () => {
    const dataset = await loadFile(parquet(rows, { rowGroupSize: 1 }).fill(0xff, 4, 40));
    assert.deepEqual(namesIn(dataset), ['b']);
    assertProblems(dataset, /rows 1 to 1: .*damaged/);
  });

  const UNUSABLE = {
    'an empty file': ['', /holds no tasks/],
    'an empty list': ['[]\n', /holds no tasks/],
    'a Git LFS pointer': [LFS_POINTER, /LFS pointer/],
    'a Git LFS pointer saved on Windows': [
      Buffer.from(`\uFEFF${LFS_POINTER.replaceAll('\n', '\r\n')}`, 'utf16le'),
      /LFS pointer/,
    ],
    'a zip file': ['PK\x03\x04', /compressed/],
    'gzip that ends in its first row': [gzipSync(lines).subarray(0, 40), /gzip data of data is cut short/],
    'a saved web page': ['<!DOCTYPE html>\n<html>', /web page/],
    'a cut Parquet file': [parquet(rows).subarray(0, 100), /incomplete Parquet/],
    'a table': ['id,repo\n1,2\n', /cannot be read as Parquet, JSON Lines or JSON/],
  };
  for (const [name, [content, message]] of Object.entries(UNUSABLE)) {
    it(`says what is wrong with ${name}`, () =>
      assert.rejects(loadFile(content), { name: 'BenchError', message }));
  }

  it('names the line on which a document breaks', () =>
    assert.rejects(loadFile('{\n  "a": 1,\n  "b" 2\n}\n'), ({ details }) => /on line 3/.test(details[0])));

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

  it('rejects a task whose own files are Git LFS pointers, and warns of pointers among its others', async () => {
    const dataset = await load(
      tempFolder({
        ...task('a', 'a'),
        'a/environment/project/logo.png': LFS_POINTER,
        ...task('b', 'b'),
        'b/patch.diff': LFS_POINTER,
        'c/task.toml': LFS_POINTER,
        'd/task.yaml': LFS_POINTER,
      }),
    );
    assertProblems(
      dataset,
      /^b: patch.diff is a Git LFS pointer/,
      /^c: task.toml is a Git LFS/,
      /^d: task.yaml is a Git LFS/,
    );
    const messages = [];
    await dataset.read(idOf('a'), quietJob({ warn: ({ message }) => messages.push(message) }));
    assert.match(messages.join(), /environment.project.logo.png is a Git LFS pointer.*git lfs pull/);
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
    assert.deepEqual((await findTask('sample', undefined, OPTIONS, quietJob())).origin, {
      folder: sampleFolder(),
    });
  });
});

describe('findTask', () => {
  const broken = row('broken', { FAIL_TO_PASS: [] });
  const ALL = jsonl(row('cart'), row('invoices'), broken);
  const find = (content, id?) => findTask(fileOf(content), id, OPTIONS, quietJob());

  it('needs no id when there is one task', async () => {
    assert.equal((await find(jsonl(row('cart')))).id, idOf('cart'));
    assert.deepEqual((await find(ALL, idOf('invoices'))).origin.row, row('invoices'));
    await assert.rejects(find(ALL), { code: 'task-required', details: [idOf('cart'), idOf('invoices')] });
  });

  it('stops reading at the task', async () => {
    const fractions = [];
    const job = quietJob({ progress: (_, fraction) => fractions.push(fraction ?? 0) });
    const path = fileOf(`${jsonl(row('a'))}${' '.repeat(40 * MEGABYTE)}${jsonl(row('z'))}`);
    await findTask(path, idOf('a'), OPTIONS, job);
    assert.ok(Math.max(...fractions) < 0.1);
    await findTask(path, idOf('z'), OPTIONS, job);
    assert.equal(fractions.at(-1), 1);
  });

  it('suggests ids for a part of one, or a slip', async () => {
    for (const id of ['CART', idOf('catr')]) {
      await assert.rejects(find(ALL, id), {
        code: 'unknown-task',
        details: [`Did you mean ${idOf('cart')}?`],
      });
    }
    await assert.rejects(find(ALL, 'other'), { code: 'unknown-task', details: [] });
  });

  it('gives the reason why the task was rejected, however many were before it', async () => {
    const reason = ({ code, details }) =>
      code === 'malformed-task' && /line \d+: .*FAIL_TO_PASS/.test(details[0]);
    await assert.rejects(find(ALL, idOf('broken')), reason);
    await assert.rejects(find('{}\n'.repeat(MAX_REJECTIONS + 1) + ALL, idOf('broken')), reason);
    await assert.rejects(find(jsonl(broken)), reason);
  });
});
