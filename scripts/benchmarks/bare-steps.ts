// The official steps on a gold patch, as one script in one `docker run`: nothing is graded, stored or explained.
import assert from 'node:assert/strict';
import { goldOf } from '../../src/benchmarks/featurebench/gold';
import { testFiles } from '../../src/benchmarks/featurebench/run';
import type { FeatureTask } from '../../src/benchmarks/featurebench/task';
import { runnable } from '../../src/benchmarks/swebench/eval-script';
import { gradeLog } from '../../src/benchmarks/swebench/grade';
import type { SweTask } from '../../src/benchmarks/swebench/task';
import type { Task } from '../../src/model/task';
import { run } from '../../test/rig/tools';
import { type Side, timed } from './compare';

const SWE_BENCH = String.raw`
cd /testbed && printf %s "$1" | git apply && printf %s "$2" >/eval.sh && exec bash /eval.sh 2>&1
`;

/** Level 1. It starts the harness's login shell once, where the harness starts one for each command. */
const FEATURE_BENCH = String.raw`
set -e
mask=$1 gold=$2 tests=$3 command=$4
shift 4
cd /testbed
rm -rf /testbed/*
cp -r /root/my_repo/* /testbed/
printf %s "$mask" | git apply --whitespace=fix
rm -f "$1"
rm -rf .git
git init -q
git add -A
git -c user.email=fb@bench.com -c user.name=FeatureBench -c gc.auto=0 commit -qm Start
printf %s "$gold" | git apply --whitespace=fix
printf %s "$tests" | git apply --whitespace=fix --reverse
exec bash -lc '
  source ~/.bashrc && source /opt/miniconda3/etc/profile.d/conda.sh && conda activate testbed || exit
  for file; do $0 "/testbed/$file" || exit; done
' "$command" "$@"
`;

export function bareSweBench(task: SweTask): Side {
  const { gold, evalScript } = task.spec;
  return async () => {
    const { seconds, log } = await dockerRun(task, SWE_BENCH, [gold!, runnable(evalScript!)]);
    assert.ok(gradeLog(task, log, { timedOut: false }).resolved, log.slice(-2000));
    return seconds;
  };
}

export function bareFeatureBench(task: FeatureTask): Side {
  const { spec } = task;
  const gold = goldOf(task);
  assert.ok(gold.kind === 'patch');
  const files = testFiles(spec).map(({ file }) => file);
  const args = [spec.maskPatch, gold.patch.toString(), spec.testPatch, spec.settings.testCommand, ...files];
  return async () => {
    const { seconds, log } = await dockerRun(task, FEATURE_BENCH, args);
    assert.equal(log.match(/^=+ \d+ passed/gm)?.length, files.length, log.slice(-2000));
    return seconds;
  };
}

async function dockerRun({ environment: { image } }: Task, script: string, args: readonly string[]) {
  assert.ok(image.kind === 'registry');
  let log = '';
  const seconds = await timed(async () => {
    log = await run('docker', ['run', '--rm', image.name, 'bash', '-c', script, 'bash', ...args]);
  });
  return { seconds, log };
}
