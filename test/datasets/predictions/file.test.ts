import assert from 'node:assert/strict';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { loadPredictions } from '../../../src/datasets/predictions/load';
import { quietJob } from '../../../src/model/job';
import { tempFolder } from '../../support/folders';
import { jsonl, row } from '../rows';
import { A, B, diff, loadFile, loadPath, record, told } from './records';

const pretty = (value) => JSON.stringify(value, undefined, 2);
const RECORDS = [record(A, 'a'), record(B, 'b')];
const BOTH = [`${A} acme/coder +a`, `${B} acme/coder +b`];

describe('A predictions file', () => {
  const SHAPES = {
    'JSON Lines': [jsonl(...RECORDS), BOTH],
    'a list': [pretty(RECORDS), BOTH],
    'an object keyed by id': [pretty({ [A]: RECORDS[0], [B]: record(undefined, 'b') }), BOTH],
    "FeatureBench's": [
      jsonl(
        ...[1, 2].map((n) => ({
          instance_id: A,
          n_attempt: n,
          model_patch: diff(`try${n}`),
          model: 'm',
          task_metadata: row('a'),
        })),
      ),
      [`${A} m #1 +try1`, `${A} m #2 +try2`],
    ],
    "OpenHands'": [
      jsonl(
        {
          instance_id: A,
          history: [],
          test_result: { git_patch: diff('a') },
          metadata: { llm_config: { model: 'm' } },
        },
        { instance_id: B, history: null, test_result: {}, instruction: diff('quoted'), error: 'crashed' },
      ),
      [`${A} m +a`, B],
    ],
    "Multi-SWE-bench's": [jsonl({ org: 'acme', repo: 'shop', number: 1, fix_patch: diff('a') }), [`${A} +a`]],
    "the old guide's": [pretty({ instance_id: A, model: 'm', prediction: diff('a') }), [`${A} m +a`]],
    "mini-swe-agent's trajectory": [
      pretty({
        info: { submission: diff('a'), config: { model: { model_name: 'm' } } },
        messages: [],
        instance_id: A,
      }),
      [`${A} m +a`],
    ],
    "SWE-agent's trajectory": [
      pretty({
        trajectory: [],
        info: { submission: diff('a') },
        replay_config: JSON.stringify({ problem_statement: { id: A }, agent: { model: { name: 'm' } } }),
      }),
      [`${A} m +a`],
    ],
    'a bare patch': [`Here it is:\n{\n\n${diff('a')}`, ['+a']],
  };
  const SAVED = {
    'as it is': (text) => text,
    'with a BOM': (text) => `\uFEFF${text}`,
    'in UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
    'with blank lines': (text) => `\n\n${text.replaceAll('\n', '\n\n')}`,
    gzipped: (text) => gzipSync(text),
  };
  for (const [shape, [text, expected]] of Object.entries(SHAPES)) {
    it(`reads ${shape}, however it was saved and named`, async () => {
      for (const [how, save] of Object.entries(SAVED)) {
        const loaded = await loadFile(save(text), 'mes prédictions/été 1.TXT');
        assert.deepEqual([told(loaded), loaded.rejected], [expected, []], how);
      }
    });
  }

  it('keeps any patch byte for byte', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\r\n', '\n', '\uFEFF', diff('a')))),
        async (parts) => {
          const patch = parts.join('');
          const { predictions } = await loadFile(jsonl(record(A, '', { model_patch: patch })));
          assert.deepEqual(predictions[0].patch, Buffer.from(patch));
        },
      ),
      { seed: 1, numRuns: 40 },
    ));

  it('does not take records behind a comment for a bare patch', async () => {
    assert.deepEqual(told(await loadFile(`# first run\n${jsonl(...RECORDS)}`)), BOTH);
  });

  it('keeps the bytes of a bare patch that is not UTF-8', async () => {
    const patch = Buffer.from(diff('caf\xe9\r'), 'latin1');
    assert.deepEqual((await loadFile(patch, 'fix')).predictions[0].patch, patch);
  });

  it('tells a missing patch from an empty one', async () => {
    const patches = [null, undefined, ''];
    const { predictions } = await loadFile(
      jsonl(...patches.map((model_patch) => record(A, '', { model_patch }))),
    );
    assert.deepEqual(
      predictions.map(({ patch }) => patch?.length),
      [undefined, undefined, 0],
    );
    assert.deepEqual(told(await loadFile('# No patch generated\n', 'a.diff')), ['no diff']);
  });

  it("takes a trajectory's task from the name of its file or folder", async () => {
    const text = pretty({ trajectory: [], info: { submission: diff('a') } });
    for (const name of [`${A}.traj`, `v1.${A}.TRAJ.JSON`, `${A} (1).traj`, `${A}/run.traj`])
      assert.deepEqual(told(await loadFile(text, name)), [`${A} +a`], name);
    assert.deepEqual(told(await loadFile(text, 'last_run.traj.json')), ['+a']);
  });

  it('reports bad records by line and field, and loads the rest', async () => {
    const bad = [
      [1, 2],
      record(A, '', { model_patch: ['x'] }),
      record(7, 'a'),
      record(undefined, 'a'),
      record(A, 'a', { n_attempt: 0 }),
      record(A, '', { model_patch: undefined, modelPatch: diff('a') }),
    ];
    const loaded = await loadFile(`${jsonl({ note: 'x' }, ...bad, record(B, 'b'))}{"instance_id": "cut`);
    assert.deepEqual(told(loaded), [BOTH[1]]);
    assert.deepEqual(
      loaded.rejected.slice(0, -1).map(({ where, reason }) => `${where}: ${reason}`),
      [
        'preds.jsonl, line 1: model_patch: It is missing.',
        'preds.jsonl, line 2: It is not a JSON object.',
        'preds.jsonl, line 3: model_patch: Expected text, not a list.',
        "preds.jsonl, line 4: instance_id: Expected a task's id, not 7.",
        'preds.jsonl, line 5: instance_id: It is missing.',
        'preds.jsonl, line 6: n_attempt: Expected a whole number from 1, not 0.',
        'preds.jsonl, line 7: model_patch: It is missing, though modelPatch holds a diff.',
      ],
    );
    assert.equal(loaded.rejected.at(-1).where, 'preds.jsonl, line 9');
  });

  const MISTAKES = [
    [jsonl(row('a', { patch: diff('gold') })), /is a dataset of tasks/],
    [
      jsonl({ org: 'acme', repo: 'shop', number: 1, fix_patch: diff('gold'), test_patch: '' }),
      /is a dataset/,
    ],
    [pretty({ schema_version: 'ATIF-v1.6', steps: [] }), /trajectory of Harbor/],
    [jsonl({ type: 'thread.started' }), /trajectory of Codex/],
    [jsonl({ type: 'init', session_id: 's', model: 'm' }), /trajectory of Gemini CLI/],
    [pretty({ total_instances: 1, resolved_ids: [A] }), /a run's summary/],
    [`+ git diff\n${diff('a')}+ : '>>>>> Start Test Output'\n`, /is a test log/],
    [pretty({ name: 'shop' }), /holds no predictions/],
    ['some notes\n', /neither a diff nor JSON/],
    ['', /is empty/],
  ];
  it('says what a file is that was given by mistake', async () => {
    for (const [text, message] of MISTAKES)
      await assert.rejects(loadFile(text), { code: 'not-predictions', message });
  });

  it('names a Git LFS pointer, and a missing file', async () => {
    const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n';
    for (const name of ['preds.jsonl', 'fix.patch'])
      await assert.rejects(loadFile(pointer, name), /Git LFS pointer/);
    await assert.rejects(loadPath(join(tempFolder(), 'preds.jsonl')), { code: 'source-not-found' });
  });

  it('does not take an archive or a web page for the diff that it holds', async () => {
    const tar = `${'run/patch.diff'.padEnd(100, '\0')}0000644\0`.padEnd(512, '\0');
    for (const [text, message] of [
      [`${tar}\n${diff('a')}`, /tar archive/],
      [`<!DOCTYPE html>\n${diff('a')}`, /web page/],
    ])
      await assert.rejects(loadFile(gzipSync(text)), { code: 'malformed-prediction', message });
  });

  it('stops when cancelled', async () => {
    const folder = tempFolder({ 'preds.jsonl': jsonl(...RECORDS) });
    for (const path of [folder, join(folder, 'preds.jsonl')])
      await assert.rejects(loadPredictions(path, quietJob({ signal: AbortSignal.abort() })), {
        name: 'AbortError',
      });
  });
});
