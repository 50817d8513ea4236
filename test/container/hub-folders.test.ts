import assert from 'node:assert/strict';
import { findTask } from '../../src/datasets/load';
import { sampleFolder } from '../../src/datasets/sample';
import { quietJob } from '../../src/model/job';
import { verdictLabel } from '../../src/model/score';
import { startHub, uploaded } from '../datasets/hub-server';
import { ensureSampleBase } from '../rig/images';
import { tempFolder } from '../support/folders';
import { testEngine } from '../support/sandbox';
import { GOLD, scoreFolder } from '../tasks/harbor';

describe('a task folder from the Hub, which keeps no file modes', () => {
  let engine, hub;

  before(async function () {
    this.timeout(10 * 60_000);
    await ensureSampleBase();
    engine = await testEngine();
    hub = await startHub('acme/samples', uploaded(sampleFolder(), 'harbor_tasks/pantry/'));
  });
  after(async () => {
    await hub.stop();
    await engine.discard('attempt');
    await engine.clean([]);
  });

  it('builds, and resolves with gold', async function () {
    this.timeout(10 * 60_000);
    const options = { cacheFolder: tempFolder(), env: { HF_ENDPOINT: hub.url, HF_HOME: tempFolder() } };
    const { origin } = await findTask('acme/samples', 'pantry-ranges', options, quietJob());
    const { score } = await scoreFolder(engine, origin.folder, GOLD);
    assert.equal(verdictLabel(score), 'Resolved · F2P 6/6 · P2P 10/10');
  });
});
