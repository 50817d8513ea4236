import { readTask } from '../../src/benchmarks/registry';
import { APPLY_FAILED } from '../../src/benchmarks/swebench/log';
import { quietJob } from '../../src/model/job';
import { connectEngine } from '../../src/sandbox/docker/engine';
import { scoreTask } from '../../src/scoring/score';
import { tempFolder } from '../support/folders';
import { SWE_ID, sweTask } from './swebench';

/** Runs a patch for the small task, and saves the run in the official harness's layout. */
export async function savedRun(patch: string) {
  const engine = await connectEngine({ store: tempFolder() });
  const task = await readTask({ row: (await sweTask()).row });
  const { score, logs } = await scoreTask(
    engine,
    task,
    { kind: 'patch', patch: Buffer.from(patch) },
    {},
    quietJob(),
  );
  const folder = `logs/run_evaluation/run/agent/${SWE_ID}`;
  return tempFolder({
    ...Object.fromEntries(logs.map(({ name, text }) => [`${folder}/${name}`, text])),
    [`${folder}/patch.diff`]: patch,
    ...(score.outcome === 'patch-failed'
      ? {
          [`${folder}/run_instance.log`]: `2025-01-01 00:00:00,000 - INFO - ${APPLY_FAILED}:\n1 hunk failed\n`,
        }
      : { [`${folder}/report.json`]: JSON.stringify({ [SWE_ID]: { resolved: score.resolved } }) }),
  });
}
