import assert from 'node:assert/strict';
import { readTask } from '../../../src/benchmarks/registry';
import { sweBench } from '../../../src/benchmarks/swebench/benchmark';
import { row as featureRow } from '../../datasets/rows';
import { tempFolder } from '../../support/folders';
import { classicRow, marked, row, task } from './rows';

const without = (object, ...keys) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

describe('A SWE-bench task', () => {
  describe('from a row', () => {
    it('runs as root in /testbed, with the network, and can be scored', () => {
      const { environment, unscorable } = task();
      const image = { kind: 'registry', name: 'acme/shop:12' };
      assert.deepEqual(environment, { image, user: 'root', workdir: '/testbed', network: 'public' });
      assert.equal(unscorable, undefined);
    });

    it('has the same lists from arrays and from JSON strings', () => {
      assert.deepEqual(
        task({ FAIL_TO_PASS: '["t.py::new"]', PASS_TO_PASS: '["t.py::old"]' }).spec,
        task().spec,
      );
    });

    it('is never confused with FeatureBench or a prediction', async () => {
      const benchmarkOf = async (columns) => (await readTask({ row: columns }))?.benchmark;
      assert.equal(await benchmarkOf(row()), 'swebench');
      assert.equal(await benchmarkOf(classicRow()), 'swebench');
      assert.equal(await benchmarkOf(featureRow('a')), 'featurebench');
      assert.equal(await benchmarkOf({ instance_id: 'a', model_patch: '', patch: '' }), undefined);
      assert.equal(sweBench.readRow(featureRow('a')), undefined);
      assert.equal(
        sweBench.readRow(without(featureRow('a', { instance_id: 'a' }), 'repo_settings')),
        undefined,
      );
    });

    for (const [field, broken] of [
      ['instance_id', without(row(), 'instance_id')],
      ['base_commit', without(classicRow(), 'base_commit')],
      ['problem_statement', row({ problem_statement: null })],
      ['FAIL_TO_PASS', row({ FAIL_TO_PASS: "['t.py::new']" })],
      ['PASS_TO_PASS.1', row({ PASS_TO_PASS: ['a', 7] })],
      ['eval_type', row({ eval_type: 'strict' })],
    ]) {
      it(`names a broken ${field}`, () => {
        const message = new RegExp(`malformed: ${field}: `);
        assert.throws(() => sweBench.readRow(broken), { code: 'malformed-task', message });
      });
    }

    it('opens with a parser that is not supported, and says so', () => {
      const unsupported = task({ log_parser: 'parse_log_jest' });
      assert.equal(unsupported.unscorable.code, 'unsupported-parser');
      assert.match(unsupported.unscorable.message, /parse_log_jest/);
      assert.deepEqual(sweBench.completions(unsupported), []);
    });

    it('grades a log with only an id, the lists and a parser, and asks the Hub for nothing', async () => {
      const columns = {
        instance_id: 'a',
        FAIL_TO_PASS: ['t'],
        PASS_TO_PASS: [],
        log_parser: 'parse_log_flask',
      };
      const logs = [{ name: 'log', text: marked('PASSED t') }];
      assert.ok((await sweBench.gradeSaved(sweBench.readRow(columns), { logs })).resolved);
      assert.deepEqual(sweBench.completions(sweBench.readRow(columns)), []);
    });

    it('gives gold, hidden tests and a prediction', async () => {
      assert.deepEqual(await sweBench.gold(task()), { kind: 'patch', patch: Buffer.from(row().patch) });
      assert.equal((await sweBench.gold(task({ patch: '' }))).kind, 'none');
      assert.deepEqual(await sweBench.hiddenTests(task()), [Buffer.from(row().test_patch)]);
      assert.deepEqual(sweBench.prediction(task(), { model: 'me', patch: 'diff', attemptNumber: 1 }), {
        instance_id: 'Acme__shop-12',
        model_name_or_path: 'me',
        model_patch: 'diff',
      });
    });
  });

  describe('from a classic row', () => {
    const classic = (columns) => sweBench.readRow(classicRow(columns));

    it('has the published image, and says what it lacks and where that is', () => {
      const { environment, unscorable } = classic({ repo: 'django/django' });
      assert.equal(environment.image.name, 'swebench/sweb.eval.x86_64.acme_1776_shop-12:latest');
      assert.equal(unscorable.code, 'classic-row');
      assert.match(
        unscorable.remedy,
        /image, eval_script, log_parser, eval_type.*SWE-bench\/SWE-bench_Verified/,
      );
    });

    it('is looked for in the split that has its repository', () => {
      const first = (repo) => Object.values(sweBench.completions(classic({ repo }))[0]).join(' ');
      assert.equal(first('sympy/sympy'), 'SWE-bench/SWE-bench_Verified test');
      assert.equal(first('pydicom/pydicom'), 'SWE-bench/SWE-bench_Lite dev');
      assert.equal(first('redis/redis'), 'SWE-bench/SWE-bench_Multilingual test');
    });

    it('takes from the current row only what it lacks', () => {
      const own = { problem_statement: 'Reworded.', PASS_TO_PASS: [], image: 'mine' };
      const completed = sweBench.complete(classic(own), row());
      assert.deepEqual(completed.origin, { row: row(own) });
      assert.equal(completed.unscorable, undefined);
    });

    it('is not completed from a row with other tests or another base', () => {
      for (const column of ['base_commit', 'test_patch']) {
        const message = new RegExp(`another ${column}`);
        assert.throws(() => sweBench.complete(classic(), row({ [column]: 'x' })), {
          code: 'row-differs',
          message,
        });
      }
    });
  });

  describe('from a task repository', () => {
    const fields = without(row({ base_commit: '1234e56' }), 'FAIL_TO_PASS', 'PASS_TO_PASS');
    const yaml = (...keys) =>
      ['instance_id', 'repo', 'base_commit', 'eval_type', ...keys]
        .map((key) => `${key}: ${fields[key]}\n`)
        .join('');
    const FILES = {
      'task.yaml': `${yaml('image', 'log_parser')}datasets:\n- acme/tasks\n`,
      'tests.json': '{\n"FAIL_TO_PASS": ["t.py::new"],\n"PASS_TO_PASS": ["t.py::old"]\n}\n',
      'problem_statement.md': fields.problem_statement,
      'gold.patch': fields.patch,
      'test.patch': fields.test_patch,
      'eval.sh': fields.eval_script,
      Dockerfile: 'FROM scratch\n',
    };
    const read = (files) => readTask({ folder: tempFolder(files) });

    for (const [form, save] of Object.entries({
      'as published': (text) => text,
      'with a BOM': (text) => `\ufeff${text}`,
      'in UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      'checked out with CRLF': (text) => text.replaceAll('\n', '\r\n'),
    })) {
      it(`is the same as its row, ${form}`, async () => {
        const files = Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, save(text)]));
        assert.deepEqual(
          without(await read(files), 'origin'),
          without(task({ base_commit: '1234e56' }), 'origin'),
        );
      });
    }

    it('keeps CRLF inside a patch', async () => {
      const patch = `${fields.patch}+dos\r\n`;
      assert.equal((await read({ ...FILES, 'gold.patch': patch })).spec.gold, patch);
    });

    it('is built from its Dockerfile when it names no image', async () => {
      const { environment, origin, unscorable } = await read({ ...FILES, 'task.yaml': yaml('log_parser') });
      assert.deepEqual(
        [environment.image, unscorable],
        [{ kind: 'build', context: origin.folder }, undefined],
      );
    });

    it("is not another benchmark's task.yaml", async () => {
      assert.equal(await read({ 'task.yaml': 'instruction: Sort it.\n', Dockerfile: '' }), undefined);
    });

    for (const [message, files] of [
      [/eval\.sh is missing/, without(FILES, 'eval.sh')],
      [/task\.yaml cannot be read: .*line \d/, { ...FILES, 'task.yaml': 'a: [\nb' }],
      [/task\.yaml has no log_parser/, { ...FILES, 'task.yaml': yaml('image') }],
      [/tests\.json holds no fields/, { ...FILES, 'tests.json': '[]' }],
    ]) {
      it(`is malformed when ${message.source.replaceAll('\\', '').replace(/:.*/, '')}`, () =>
        assert.rejects(read(files), { code: 'malformed-task', message }));
    }
  });
});
