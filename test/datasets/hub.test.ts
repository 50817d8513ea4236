import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { splitsOf } from '../../src/datasets/hub/splits';
import { hubSplits, loadDataset } from '../../src/datasets/load';
import { quietJob } from '../../src/model/job';
import { tempFolder } from '../support/folders';
import { refuse, startHub } from './hub-server';
import { idOf, jsonl, namesIn, parquet, row } from './rows';

const NAME = 'acme/Shop-Bench';
const LITE = 'data/lite é.jsonl';
const FILES = {
  '.gitattributes': '',
  'README.md': `---
configs:
- config_name: default
  data_files:
  - {split: full, path: data/full-*}
  - {split: lite, path: data/lite*}
---
# Shop`,
  'data/full-00001-of-00002.parquet': parquet([row('c')]),
  'data/full-00000-of-00002.parquet': parquet([row('a'), row('b')]),
  [LITE]: jsonl(row('b')),
};

describe('a Hub dataset', () => {
  let hub, options, warnings;
  const job = (parts = {}) => quietJob({ warn: ({ code }) => warnings.push(code), ...parts });
  const load = async (split, parts?) => namesIn(await loadDataset(NAME, { ...options, split }, job(parts)));
  const partials = () =>
    readdirSync(options.cacheFolder, { recursive: true }).filter((name) => name.endsWith('.partial'));
  const onLiteBody = (answer) =>
    (hub.intercept = ({ path, isBody }, response) => isBody && path.includes('lite') && answer(response));

  beforeEach(async () => {
    hub = await startHub(NAME, FILES);
    options = { cacheFolder: tempFolder(), env: { HF_ENDPOINT: `${hub.url}/`, HF_HOME: tempFolder() } };
    warnings = [];
  });
  afterEach(() => hub.stop());

  it('loads every shard of a split, from a listing in pages, with progress', async () => {
    const steps = [];
    assert.deepEqual(await load('full', { progress: (...step) => steps.push(step) }), ['a', 'b', 'c']);
    assert.deepEqual(steps.at(-1), ['Downloading data/full-00001-of-00002.parquet', 1]);
    assert.deepEqual(warnings, []);
  });

  it('lists its splits, and asks for one of them', async () => {
    assert.deepEqual(await hubSplits(NAME, options, job()), ['full', 'lite']);
    await assert.rejects(load(undefined), { code: 'split-required', remedy: /full, lite/ });
    await assert.rejects(load('fast'), { code: 'unknown-split', remedy: /full, lite/ });
  });

  it('needs no split when it has one, and says when it has no data', async () => {
    hub.files = { 'tasks.jsonl': jsonl(row('a')) };
    assert.deepEqual(await load(undefined), ['a']);
    hub.files = { 'README.md': '# Shop' };
    await assert.rejects(load(undefined), { code: 'no-tasks' });
  });

  it('reads gzipped files, and a task of them in full', async () => {
    hub.files = { 'tasks.JSONL.gz': gzipSync(jsonl(row('a'), row('b'))) };
    const dataset = await loadDataset(NAME, options, job());
    assert.deepEqual((await dataset.read(idOf('b'), job())).origin.row, row('b'));
  });

  it('is not hidden by a file that would mark a task folder', async () => {
    hub.files['data/task.yaml'] = 'metric: accuracy';
    assert.deepEqual(await load('lite'), ['b']);
  });

  it('works with a mirror that does not name commits', async () => {
    hub.intercept = ({ path }, response) => path.includes('/revision/') && refuse(response, 404);
    assert.deepEqual(await load('lite'), ['b']);
  });

  it('downloads a file again only when it has changed', async () => {
    await Promise.all([load('lite'), load('lite')]);
    hub.requests = [];
    assert.deepEqual(await load('lite'), ['b']);
    assert.deepEqual(
      hub.requests.filter(({ isBody }) => isBody),
      [],
    );
    hub.files[LITE] = jsonl(row('z'));
    assert.deepEqual(await load('lite'), ['z']);
  });

  it('works from the cache, with a warning, once the Hub is gone', async () => {
    await load('lite');
    await hub.stop();
    assert.deepEqual(await load('lite'), ['b']);
    assert.deepEqual(await hubSplits(NAME, options, job()), ['lite']);
    assert.deepEqual(warnings, ['hub-cached', 'hub-cached']);
    await assert.rejects(load('full'), { code: 'hub-unavailable' });
    await assert.rejects(load(undefined), { code: 'split-required' });
  });

  it('asks nothing under HF_HUB_OFFLINE', async () => {
    await load('lite');
    hub.requests = [];
    options.env.HF_HUB_OFFLINE = '1';
    assert.deepEqual(await load('lite'), ['b']);
    await assert.rejects(load('full'), { code: 'hub-unavailable', message: /HF_HUB_OFFLINE/ });
    assert.deepEqual(hub.requests, []);
  });

  it('sends the token from the option, else HF_TOKEN, else the token file', async () => {
    const sent = async () => {
      hub.requests = [];
      await load('lite');
      return [...new Set(hub.requests.map(({ authorization }) => authorization))];
    };
    assert.deepEqual(await sent(), [undefined]);
    options.env.HF_HOME = tempFolder({ token: 'hf_file\n' });
    assert.deepEqual(await sent(), ['Bearer hf_file']);
    options.env.HF_TOKEN = 'hf_variable';
    assert.deepEqual(await sent(), ['Bearer hf_variable']);
    options.token = 'hf_option';
    assert.deepEqual(await sent(), ['Bearer hf_option']);
  });

  it('refuses a malformed token without repeating it, and a malformed endpoint', async () => {
    options.token = 'hunter2';
    await assert.rejects(
      load('lite'),
      ({ code, message }) => code === 'hub-settings' && !message.includes('hunter2'),
    );
    options.env.HF_ENDPOINT = 'no address';
    await assert.rejects(load('lite'), { code: 'hub-settings', message: /HF_ENDPOINT/ });
  });

  const FAILURES = [
    [401, 'hub-denied', /set HF_TOKEN/],
    [403, 'hub-denied', /Ask for access/],
    [404, 'source-not-found', /spelling/],
    [429, 'hub-unavailable', /Try again/],
    [500, 'hub-unavailable', /try again/],
  ];
  for (const [status, code, remedy] of FAILURES) {
    const usesCache = code === 'hub-unavailable';
    it(`explains status ${status}, and ${usesCache ? 'falls back on' : 'does not hide it behind'} the cache`, async () => {
      await load('lite');
      for (const failing of ['/tree/', '/resolve/']) {
        hub.intercept = ({ path }, response) => path.includes(failing) && refuse(response, status);
        await assert.rejects(load('full'), { code, remedy });
        if (usesCache) assert.deepEqual(await load('lite'), ['b']);
        else await assert.rejects(load('lite'), { code });
      }
    });
  }

  const CUTS = {
    'a broken connection': (response) => response.writeHead(200).write('{', () => response.destroy()) || true,
    'a short body': (response) => response.end('{'),
    'a long body': (response) => response.end(' '.repeat(5000)),
    'a server error': (response) => refuse(response, 500),
  };
  for (const [name, cut] of Object.entries(CUTS)) {
    it(`keeps nothing of a download that ends in ${name}, and keeps the earlier copy`, async () => {
      onLiteBody(cut);
      await assert.rejects(load('lite'), { code: 'hub-unavailable' });
      hub.intercept = undefined;
      assert.deepEqual(await load('lite'), ['b']);
      hub.files[LITE] = jsonl(row('z'));
      onLiteBody(cut);
      assert.deepEqual(await load('lite'), ['b']);
      assert.deepEqual([warnings, partials()], [['hub-cached'], []]);
    });
  }

  it('gives up on a download that goes silent', async () => {
    options.patienceMs = 500;
    onLiteBody((response) => response.writeHead(200).write('{') || true);
    await assert.rejects(load('lite'), { code: 'hub-unavailable', details: ['Nothing came for 0.5 s.'] });
  });

  it('stops a stalled download when it is cancelled', async () => {
    const [controller, reason] = [new AbortController(), new Error('Stop.')];
    onLiteBody((response) => response.writeHead(200).write('{') || true);
    const progress = (message) => message.includes('lite') && controller.abort(reason);
    await assert.rejects(load('lite', { signal: controller.signal, progress }), reason);
    assert.deepEqual(partials(), []);
  });
});

describe('splitsOf', () => {
  const card = (configs) => `---\r\nconfigs: ${JSON.stringify(configs)}\r\n---\r\n`;
  const CASES = {
    'numbered shards': ['', { 'my-set': ['data/my-set-00000-of-00001-ab12.parquet'] }, ['test.parquet']],
    'folder names': ['', { validation: ['data/dev/test.jsonl'], train: ['training/0.jsonl'] }, []],
    'file names': ['', { test: ['my_eval1.json'] }, ['contest.json', 'dataset_infos.json']],
    'no convention': ['', { train: ['a.parquet', 'b.parquet'] }, ['a.jsonl', '.cache/c.parquet']],
    'a card that is not YAML': ['---\n[\n---\n', { test: ['test.jsonl'] }, []],
    'a card with plain lists': [
      card([{ config_name: 'v1', data_files: ['a.json', '**/b.json'] }]),
      { train: ['a.json', 'x/y/b.json'] },
      ['c.json'],
    ],
    'a card with several configurations': [
      card([
        { config_name: 'old', data_dir: 'v1' },
        { config_name: 'new', default: true, data_files: 'v2/*' },
      ]),
      { 'old/test': ['v1/test.json'], train: ['v2/test.json'] },
      [],
    ],
  };
  for (const [name, [readme, expected, others]] of Object.entries(CASES)) {
    it(`goes by ${name}`, () => {
      assert.deepEqual(
        Object.fromEntries(splitsOf([...others, ...Object.values(expected).flat()], readme)),
        expected,
      );
    });
  }
});
