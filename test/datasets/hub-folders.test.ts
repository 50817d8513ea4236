import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathProblem, taskFoldersIn } from '../../src/datasets/hub/task-tree';
import { findTask, hubSplits, loadDataset } from '../../src/datasets/load';
import { sampleFolder } from '../../src/datasets/sample';
import { quietJob } from '../../src/model/job';
import { tempFolder } from '../support/folders';
import { refuse, startHub, uploaded } from './hub-server';
import { assertProblems, jsonl, namesIn, row } from './rows';

const NAME = 'acme/Folder-Bench';

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
const harborTask = (name) =>
  under(`harbor/${name}`, {
    'task.toml': `[metadata]\nrepo = "acme/${name}"\n[environment]\ndocker_image = "acme/${name}:1"\n`,
    'instruction.md': `Build ${name}.`,
    'environment/tool': '#!/bin/sh\n',
    'environment/app/deep/down/__init__.py': '',
    'tests/test.sh': 'exit 0\n',
    'tests/spec é.json': '{}',
  });
const FILES = {
  ...harborTask('t10'),
  ...harborTask('t9'),
  'harbor/t9/environment/docker-compose.yaml': 'services: {main: {image: acme/other}}',
  ...under('tasks/acme__shop-1', {
    'task.yaml':
      'instance_id: acme__shop-1\nrepo: acme/shop\nbase_commit: abc\nimage: acme/shop\nlog_parser: parse_log_pytest\n',
    'tests.json': '{"FAIL_TO_PASS": ["a"], "PASS_TO_PASS": []}',
    'problem_statement.md': 'Fix it.',
    'gold.patch': '',
    'test.patch': '',
    'eval.sh': 'pytest\n',
  }),
};
const filesOf = (folder) =>
  Object.keys(FILES)
    .filter((path) => path.startsWith(folder) && FILES[path])
    .sort();

describe('a Hub repository of task folders', () => {
  let hub, options, warnings;
  const job = (parts = {}) => quietJob({ warn: ({ code }) => warnings.push(code), ...parts });
  const load = () => loadDataset(NAME, options, job());
  const find = (id, parts?) => findTask(NAME, id, options, job(parts));
  const idsIn = ({ tasks }) => tasks.map(({ id }) => id);

  beforeEach(async () => {
    hub = await startHub(NAME, FILES);
    options = { cacheFolder: tempFolder(), env: { HF_ENDPOINT: hub.url, HF_HOME: tempFolder() } };
    warnings = [];
  });
  afterEach(() => hub.stop());

  it('is listed as its download would be, from the files that name its tasks', async () => {
    const [remote, local] = [await load(), await loadDataset(tempFolder(FILES), options, job())];
    assert.deepEqual(idsIn(remote), ['t9', 't10', 'acme__shop-1']);
    assert.deepEqual([remote.tasks, remote.rejected], [local.tasks, []]);
    assert.deepEqual(hub.takeDownloads(), [
      'harbor/t10/task.toml',
      'harbor/t9/environment/docker-compose.yaml',
      'harbor/t9/task.toml',
      'tasks/acme__shop-1/task.yaml',
    ]);
    await load();
    assert.deepEqual([hub.takeDownloads(), await hubSplits(NAME, options, job())], [[], []]);
  });

  it("lists a task that also has a file named as another benchmark's marker", async () => {
    hub.files = { ...harborTask('t1'), 'harbor/t1/instance.json': '{"source": "shop"}' };
    const dataset = await load();
    assert.deepEqual([idsIn(dataset), dataset.rejected], [['t1'], []]);
  });

  it('lists the sample, which builds its images, from its configuration alone', async () => {
    hub.files = uploaded(sampleFolder(), 'pantry/');
    assert.deepEqual((await load()).tasks, (await loadDataset('sample', options, job())).tasks);
    assert.deepEqual(hub.takeDownloads(), ['pantry/task.toml']);
  });

  it('fetches one task alone, once, with progress', async () => {
    const steps = [];
    const task = await find('t10', { progress: (...step) => steps.push(step) });
    assert.deepEqual(hub.takeDownloads(), filesOf('harbor/t10/'));
    assert.deepEqual(
      uploaded(task.origin.folder, 'harbor/t10/'),
      uploaded(tempFolder(harborTask('t10')), ''),
    );
    assert.deepEqual(steps.at(-1), ['Downloading t10', 1]);
    await find('t10');
    assert.deepEqual(hub.takeDownloads(), []);
    assert.deepEqual((await find('acme__shop-1')).spec.failToPass, ['a']);
  });

  it('makes scripts executable', async () => {
    const { folder } = (await find('t9')).origin;
    const isExecutable = (path) => (statSync(join(folder, path)).mode & 0o111) !== 0;
    assert.deepEqual(['environment/tool', 'tests/test.sh', 'task.toml'].map(isExecutable), [
      true,
      true,
      false,
    ]);
  });

  it('finds a task that is not named after its folder, and one that is the whole repository', async () => {
    hub.files['harbor/t9/task.toml'] += '[task]\nname = "acme/renamed"\n';
    assert.equal((await find('renamed')).statement, 'Build t9.');
    await assert.rejects(find('t11'), { code: 'unknown-task', details: ['Did you mean t10?'] });
    hub.files = uploaded(join(tempFolder(FILES), 'harbor/t10'), '');
    assert.equal((await find(undefined)).id, 'Folder-Bench');
  });

  it('reads a task at the commit that was listed, and later fetches only what changed', async () => {
    const dataset = await load();
    hub.files['harbor/t9/instruction.md'] = 'Build more.';
    assert.equal((await dataset.read('t9', job())).statement, 'Build t9.');
    hub.takeDownloads();
    assert.equal((await find('t9')).statement, 'Build more.');
    assert.deepEqual(hub.takeDownloads(), ['harbor/t9/instruction.md']);
  });

  it('can be cancelled, and then fetches only what is missing', async () => {
    const [controller, reason] = [new AbortController(), new Error('Stop.')];
    hub.intercept = ({ path, isBody }) => isBody && path.endsWith('test.sh') && !controller.abort(reason);
    await assert.rejects(find('t10', { signal: controller.signal }), reason);
    hub.intercept = undefined;
    hub.takeDownloads();
    assert.equal((await find('t10')).statement, 'Build t10.');
    const again = hub.takeDownloads();
    assert.ok(again.includes('harbor/t10/tests/test.sh') && !again.includes('harbor/t10/task.toml'));
  });

  it('works from the cache, with a warning, as far as that reaches', async () => {
    await find('t9');
    options.env.HF_HUB_OFFLINE = '1';
    hub.requests = [];
    const dataset = await load();
    assert.deepEqual([idsIn(dataset), warnings], [['t9'], ['hub-cached']]);
    assertProblems(dataset, /^harbor.t10: .*not been downloaded.*HF_HUB_OFFLINE/, /^tasks.acme__shop-1: /);
    assert.equal((await dataset.read('t9', job())).statement, 'Build t9.');
    assert.deepEqual(await hubSplits(NAME, options, job()), []);
    await assert.rejects(find('t10'), { code: 'hub-unavailable' });
    assert.deepEqual(hub.requests, []);
  });

  it('uses the earlier copy when an update fails, but not when access is refused', async () => {
    await find('t9');
    hub.files['harbor/t9/instruction.md'] = 'Build more.';
    hub.intercept = ({ isBody }, response) => isBody && refuse(response, 429);
    assert.deepEqual([(await find('t9')).statement, warnings], ['Build t9.', ['hub-cached']]);
    await assert.rejects(load(), { code: 'hub-unavailable', message: /limiting/ });
    hub.intercept = ({ isBody }, response) => isBody && refuse(response, 403);
    await assert.rejects(find('t9'), { code: 'hub-denied' });
  });

  it('rejects a broken task by its path on the Hub, and lists the rest', async () => {
    delete hub.files['harbor/t9/instruction.md'];
    const dataset = await load();
    assert.deepEqual(idsIn(dataset), ['t10', 'acme__shop-1']);
    assertProblems(dataset, /^harbor.t9: instruction.md is missing \(in harbor.t9\)/);
  });

  it('writes nothing of a task with a path that leads out of it', async () => {
    hub.files['harbor/t9/../../../../../../escaped'] = 'x';
    await assert.rejects(
      find('t9'),
      ({ code, details }) => code === 'malformed-task' && /not safe/.test(details[0]),
    );
    assert.deepEqual(readdirSync(options.cacheFolder), ['hub']);
    assert.ok(hub.takeDownloads().every((path) => !path.includes('t9')));
  });

  it('gives its rows if it has tasks as rows too, and its folders if its data files hold something else', async () => {
    hub.files['index.json'] = '{"count": 3}';
    assert.deepEqual(idsIn(await load()), ['t9', 't10', 'acme__shop-1']);
    hub.files['data/tasks.jsonl'] = jsonl(row('a'));
    assert.deepEqual(namesIn(await load()), ['a']);
    await hub.stop();
    assert.deepEqual(namesIn(await load()), ['a']);
  });
});

describe('pathProblem', () => {
  const problem = (platform, ...paths) => {
    const files = ['task.toml', ...paths].map((path) => ({ path: `t/${path}`, oid: '', size: 1 }));
    return pathProblem(taskFoldersIn(files)[0], platform);
  };

  it('refuses what could be written elsewhere, on any host', () => {
    for (const path of ['../x', 'a/../../x', '/x', 'a\\..\\x', './x', '.GIT/config', 'a\0', 'task.toml/x'])
      assert.ok(problem('linux', path), path);
  });

  it('refuses what only some hosts cannot hold, on those', () => {
    for (const paths of [['C:x'], ['aux.txt'], ['a./b'], ['README', 'readme']]) {
      assert.equal(problem('linux', ...paths), undefined);
      assert.ok(problem('win32', ...paths), paths.join());
    }
  });
});
