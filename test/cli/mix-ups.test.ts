import assert from 'node:assert/strict';
import { join } from 'node:path';
import { jsonl, parquet, row } from '../datasets/rows';
import { commandLine } from '../support/command';
import { tempFolder } from '../support/folders';

const PATCH = 'diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\n';

describe('a file given in the wrong place', function () {
  this.timeout(30_000);
  const { json } = commandLine({ DOCKER_HOST: 'unix:///nowhere', HF_HUB_OFFLINE: '1' });
  const folder = tempFolder({
    'preds.jsonl': jsonl({ instance_id: 'a__b-1', model_name_or_path: 'm', model_patch: PATCH }),
    'tasks.parquet': parquet([row('a')]),
    'fix.diff': PATCH,
    'notes.txt': 'Nothing to see.\n',
    'other/notes.txt': '',
  });

  for (const [args, code, wording] of [
    [['score', 'sample', '--patch', 'preds.jsonl'], 'unreadable-patch', /is JSON.*--predictions/],
    [['score', 'sample', '--patch', 'tasks.parquet'], 'unreadable-patch', /Parquet/],
    [['open', 'sample', '--patch', 'notes.txt'], 'patch-failed', /No patch/],
    [['open', 'preds.jsonl', '--task', 'a__b-1'], 'malformed-task', /holds predictions.*--predictions/],
    [['grade', 'sample', '--log', 'fix.diff'], 'unreadable-log', /is a patch/],
    [
      ['grade', 'sample', '--log', 'notes.txt', '--log', join('other', 'notes.txt')],
      'unreadable-log',
      /one run/,
    ],
    [['check', 'clock-7-typo'], 'source-not-found', /benchside attempts/],
  ]) {
    it(`is an error, and no verdict: ${args.join(' ')}`, async () => {
      const { status, error } = await json(args, { cwd: folder });
      assert.deepEqual([status, error.code], [2, code]);
      assert.match(`${error.message} ${error.remedy}`, wording);
    });
  }
});
