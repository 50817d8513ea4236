import assert from 'node:assert/strict';
import { join } from 'node:path';
import { featureBench } from '../../../src/benchmarks/featurebench/benchmark';
import { quietJob } from '../../../src/model/job';
import { tempFolder } from '../../support/folders';

const MASK = `diff --git a/shop/cart.py b/shop/cart.py
--- a/shop/cart.py
+++ b/shop/cart.py
@@ -1,2 +1,1 @@
 items = []
-total = 0
`;
const DELETE_TEST = `diff --git a/tests/test_cart.py b/tests/test_cart.py
deleted file mode 100644
--- a/tests/test_cart.py
+++ /dev/null
@@ -1 +0,0 @@
-assert True
`;
const INSTANCE = {
  instance_id: 'acme__shop.0123abcd.test_cart.89abcdef.lv1',
  repo: 'acme/shop',
  image_name: 'Acme/Shop',
  FAIL_TO_PASS: ['/testbed/tests/test_cart.py'],
  PASS_TO_PASS: ['tests/test_stock.py'],
};
const ROW = { ...INSTANCE, problem_statement: 'Add a total.', patch: MASK, test_patch: DELETE_TEST };
const LEVEL_2 = { instance_id: 'acme__shop.0123abcd.test_cart.89abcdef.lv2' };

const read = (columns = {}) => featureBench.readRow({ ...ROW, ...columns });
const withSettings = (settings) => read({ repo_settings: JSON.stringify(settings) });

describe('a FeatureBench row', () => {
  it('becomes a task whose solver works offline as root in /testbed', () => {
    const { id, benchmark, repo, statement, environment, origin, spec } = read();

    assert.deepEqual(
      [id, benchmark, repo, statement],
      [ROW.instance_id, 'featurebench', 'acme/shop', 'Add a total.'],
    );
    assert.deepEqual(environment, {
      image: { kind: 'registry', name: 'docker.io/acme/shop' },
      user: 'root',
      workdir: '/testbed',
      env: {},
      network: 'allowlist',
    });
    assert.deepEqual(origin, { row: ROW });
    assert.deepEqual(
      [spec.level, spec.failToPass, spec.passToPass],
      [1, ['tests/test_cart.py'], ['tests/test_stock.py']],
    );
  });

  it('has no P2P tests, and needs no mask, at Level 2', () => {
    const { spec } = read({ ...LEVEL_2, patch: null });
    assert.deepEqual([spec.level, spec.passToPass], [2, []]);
  });

  it('is not confused with a SWE-bench row', () => {
    assert.equal(
      read({ instance_id: 'acme__shop-12', FAIL_TO_PASS: '["test_total"]', version: '1.0' }),
      undefined,
    );
  });

  for (const [field, columns] of Object.entries({
    instance_id: { instance_id: 'acme__shop.lv3', repo_settings: '{}' },
    FAIL_TO_PASS: { FAIL_TO_PASS: [] },
    PASS_TO_PASS: { PASS_TO_PASS: 'tests/test_stock.py' },
    problem_statement: { problem_statement: undefined },
    image_name: { image_name: ' ' },
    'repo_settings.timeout_run': { repo_settings: { timeout_run: 'long' } },
    shm_size: { repo_settings: { docker_specs: { run_args: { shm_size: 'lots' } } } },
  })) {
    it(`is malformed with a bad ${field}`, () => {
      assert.throws(() => read(columns), { code: 'malformed-task', message: new RegExp(field) });
    });
  }

  describe('image', () => {
    const imageOf = (columns) => read(columns).environment.image.name;
    afterEach(() => delete process.env.FEATUREBENCH_IMAGE_PREFIX);

    it('may be named in the legacy column', () => {
      assert.equal(imageOf({ image_name: null, instance_image: 'Shop_1' }), 'docker.io/libercoders/shop_1');
    });

    it('comes from FEATUREBENCH_IMAGE_PREFIX only in place of Docker Hub', () => {
      process.env.FEATUREBENCH_IMAGE_PREFIX = ' Mirror.example/hub/ ';
      assert.deepEqual(
        ['acme/shop', 'docker.io/acme/shop', 'other.example/shop', 'localhost/shop'].map((image_name) =>
          imageOf({ image_name }),
        ),
        [
          'mirror.example/hub/acme/shop',
          'mirror.example/hub/acme/shop',
          'other.example/shop',
          'localhost/shop',
        ],
      );
    });
  });

  describe('settings', () => {
    const commandOf = (settings) => withSettings(settings).spec.settings.testCommand;
    const gpusOf = (run_args) => withSettings({ docker_specs: { run_args } }).environment.gpus;

    it('are the defaults when they are absent or not JSON', () => {
      for (const repo_settings of [undefined, null, '', '{broken']) {
        const { testCommand, timeoutMs } = read({ repo_settings }).spec.settings;
        assert.deepEqual(
          [testCommand, timeoutMs],
          ['pytest -rA -p no:cacheprovider --color=no --timeout=10', 600_000],
        );
      }
    });

    it('build the test command', () => {
      assert.equal(
        commandOf({ test_cmd: 'pytest -x', timeout_one: 30, use_uv: true }),
        'uv run pytest -x --timeout=30',
      );
      assert.equal(
        commandOf({ test_cmd: 'uv run pytest', timeout_one: null, use_uv: true }),
        'uv run pytest',
      );
      assert.equal(commandOf({ test_cmd: 'pytest', timeout_one: -1 }), 'pytest');
    });

    it("cannot change pydantic's test command", () => {
      const { spec } = read({ repo: 'pydantic/pydantic', repo_settings: { test_cmd: 'pytest -q' } });
      assert.equal(spec.settings.testCommand, 'pytest -rA -v --color=no --timeout=10');
    });

    it('ask for number_once GPUs when they name a pool', () => {
      assert.equal(gpusOf({ cuda_visible_num: 4, number_once: 2 }), 2);
      assert.equal(gpusOf({ cuda_visible_devices: '0,1', number_once: 0 }), 1);
      assert.equal(gpusOf({ cuda_visible_num: null, cuda_visible_devices: 'all' }), undefined);
      assert.equal(gpusOf({ cuda_visible_num: 0, number_once: 2 }), undefined);
    });

    it('size shared memory as Docker does', () => {
      const sizeOf = (shm_size) =>
        withSettings({ docker_specs: { run_args: { shm_size } } }).environment.shmSizeMb;
      assert.deepEqual(['16g', '512MB', '1.5g', 2 ** 30, null].map(sizeOf), [
        16384,
        512,
        1536,
        1024,
        undefined,
      ]);
    });

    it('set and export variables, but no proxies or volumes', () => {
      const custom_docker_args = [
        '-e A=b=c',
        '-ee PATH=/x:$PATH',
        '-e https_proxy=p',
        '-ee HTTP_PROXY=p',
        '-v /a=1:/b',
        '-e B',
        7,
      ];
      const { environment, spec } = withSettings({ docker_specs: { custom_docker_args } });
      assert.deepEqual([environment.env, spec.settings.exports], [{ A: 'b=c' }, ['PATH=/x:$PATH']]);
    });
  });
});

describe('a FeatureBench folder', () => {
  const texts = { 'problem_statement.md': 'Add a total.', 'test_patch.diff': DELETE_TEST };

  it('is the same task as its row', async () => {
    const folder = tempFolder({ 'instance.json': JSON.stringify(INSTANCE), 'patch.diff': MASK, ...texts });
    assert.deepEqual(await featureBench.readFolder(folder), { ...read(), origin: { folder } });
  });

  it('needs patch.diff at Level 1 only', async () => {
    const without = (instance) =>
      featureBench.readFolder(tempFolder({ 'instance.json': JSON.stringify(instance), ...texts }));
    await assert.rejects(without(INSTANCE), { code: 'malformed-task', message: /patch\.diff is missing/ });
    assert.equal((await without({ ...INSTANCE, ...LEVEL_2 })).spec.level, 2);
  });

  it('is malformed when instance.json is not JSON', async () => {
    const folder = tempFolder({ 'instance.json': '{' });
    await assert.rejects(featureBench.readFolder(folder), {
      code: 'malformed-task',
      message: /instance\.json/,
    });
  });

  it('is not any other folder or file', async () => {
    const folder = tempFolder({ 'task.toml': '', 'other/instance.json': '{"instance_id": "acme__shop-12"}' });
    for (const path of ['.', 'other', 'task.toml'])
      assert.equal(await featureBench.readFolder(join(folder, path)), undefined);
  });
});

describe("FeatureBench's gold", () => {
  it('undoes the mask at Level 1, but for the hidden test', async () => {
    const { patch } = await featureBench.gold(read({ patch: MASK + DELETE_TEST }));
    assert.equal(patch.toString(), MASK.replace('-1,2 +1,1', '-1,1 +1,2').replace('-total', '+total'));
  });

  it("is the statement's interfaces at Level 2", async () => {
    const problem_statement = [
      '## Interface Descriptions',
      '### Clarification',
      '```python\ndef only_an_example(): ...\n```',
      '### Interface Description 1',
      '```python',
      'class Cart(Base):',
      '    """A cart. It\'s used like this:\n```python\ndef in_a_docstring(): ...\n```\n    """',
      '    marker = \'"""\'  # it\'s not a docstring',
      '    class Line:\n        def price(self): ...',
      '    @property\n    def total(self): ...\n    @total.setter\n    def total(self, value): ...',
      '```',
      '### Interface Description 2',
      '```python\nasync def check_out(cart):\n    # <your code>\n```',
    ].join('\n');

    const { kind, interfaces } = await featureBench.gold(read({ ...LEVEL_2, problem_statement }));

    assert.equal(kind, 'none');
    assert.deepEqual(
      interfaces.map(({ kind, name }) => `${kind} ${name}`),
      [
        'class Cart',
        'class Cart.Line',
        'function Cart.Line.price',
        'function Cart.total',
        'function check_out',
      ],
    );
  });
});

describe('scoring a FeatureBench task without a container', () => {
  const verification = { job: quietJob(), start: () => assert.fail('No container is needed.') };

  it('refuses gold at Level 2', async () => {
    await assert.rejects(featureBench.verify(read(LEVEL_2), { kind: 'gold' }, verification), {
      code: 'no-gold',
    });
  });

  it('calls a blank patch empty', async () => {
    const { verdict } = await featureBench.verify(
      read(),
      { kind: 'patch', patch: Buffer.from(' \n') },
      verification,
    );
    assert.deepEqual([verdict.outcome, verdict.resolved, verdict.passRate], ['empty-patch', false, 0]);
  });
});
