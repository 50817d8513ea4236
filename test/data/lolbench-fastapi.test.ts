import assert from 'node:assert/strict';
import { readTask } from '../../src/benchmarks/registry';
import { failuresOf, verdictLabel } from '../../src/model/score';
import { debugPatch } from '../support/command';
import { dataPath } from '../support/folders';
import { testEngine } from '../support/sandbox';
import { fastapiTask, partialPatch } from '../tasks/fastapi';
import { GOLD, newFile, patchOf, scoreFolder } from '../tasks/harbor';

describe("LoLBench's fastapi_1", () => {
  let engine, folder;
  const score = async (candidate) => (await scoreFolder(engine, folder, candidate)).score;

  before(async function () {
    this.timeout(20 * 60_000);
    [engine, folder] = await Promise.all([testEngine(), fastapiTask()]);
  });

  it('is listed without its scripts, and says which is missing when it is scored', async () => {
    const incomplete = dataPath('lolbench', 'fastapi_1');
    const { id, benchmark, repo, environment } = await readTask({ folder: incomplete });

    assert.deepEqual([id, benchmark, repo], ['fastapi_1', 'lolbench', 'fastapi/fastapi']);
    assert.deepEqual(environment.image, { kind: 'registry', name: 'smartdub26/lolbench:fastapi_1-1.0.0' });
    assert.deepEqual(
      [environment.user, environment.network, environment.memoryMb],
      ['agent', 'allowlist', 7168],
    );
    await assert.rejects(scoreFolder(engine, incomplete, GOLD), {
      code: 'malformed-task',
      message: /tests\/test.sh is missing/,
    });
  });

  it('resolves with gold', async () => {
    assert.equal(verdictLabel(await score(GOLD)), 'Resolved · F2P 11/11 · P2P 51/51');
  });

  it('fails every F2P test with an unrelated patch', async () => {
    const result = await score(patchOf(newFile('NOTES.md', 'Later.')));
    assert.equal(verdictLabel(result), 'Unresolved · F2P 0/11 · P2P 51/51');
    assert.deepEqual(
      failuresOf(result).filter(({ message }) => !/FastAPIError|AssertionError|TypeError/.test(message)),
      [],
    );
  });

  it('opens with a partial patch, and shows its failures and the functions that it missed', async () => {
    const { score: result, missed } = await debugPatch(folder, await partialPatch());
    const failures = result.tests.filter(({ status }) => status !== 'passed');

    assert.equal(verdictLabel(result), 'Unresolved · F2P 9/11 · P2P 51/51');
    assert.deepEqual(missed, ['Form.__init__', 'File.__init__']);
    for (const { location, message } of failures) {
      assert.equal(location.path, 'tests/test_annotated_aug.py');
      assert.match(message, /missing 1 required positional argument: 'default'/);
    }
  });
});
