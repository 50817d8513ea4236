import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTask } from '../../src/benchmarks/registry';
import { sampleFolder } from '../../src/datasets/sample';
import { quietJob } from '../../src/model/job';
import { scoreTask } from '../../src/scoring/score';
import { BASE_IMAGE } from '../rig/images';
import { tempFolder, writeTree } from '../support/folders';

export const GOLD = { kind: 'gold' } as const;
export const patchOf = (text: string | Buffer) => ({ kind: 'patch', patch: Buffer.from(text) }) as const;

export const script = (...lines: string[]) => ['#!/bin/sh', ...lines, ''].join('\n');

/** A verifier that rewards 1 when every one of these shell conditions holds, and prints those that do not. */
export function rewardIf(...conditions: string[]): string {
  const checks = conditions.map((condition, index) => `${condition} || { echo failed ${index}; reward=0; }`);
  return script('reward=1', ...checks, 'echo $reward >/logs/verifier/reward.txt');
}

export function newFile(path: string, line: string): string {
  return `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`;
}

export const ON_BASE = `[environment]\ndocker_image = "${BASE_IMAGE}"\n`;

/** A small task on the base image. A file given as undefined is left out. */
export function harborTask(files: Record<string, string | undefined> = {}): string {
  const all = {
    'task.toml': ON_BASE,
    'instruction.md': 'Do it.\n',
    'tests/test.sh': rewardIf('true'),
    ...files,
  };
  return tempFolder(Object.fromEntries(Object.entries(all).filter(([, text]) => text !== undefined)));
}

/** Gold earns each of these a reward of 1, and doing nothing earns 0. */
export const VARIANTS = {
  shared: {
    'task.toml': `${ON_BASE}workdir = "/srv"\nenv = { PLAIN = "a b", FILLED = "\${BENCHSIDE_UNSET:-fallback}" }
      [solution.env]\nWORD = "solved"\n[verifier.env]\nWANTED = "solved"`,
    'environment/seed.txt': 'seed\n',
    'solution/solve.sh': script('echo "$WORD $DEBIAN_FRONTEND" >/etc/state', 'exit 3'),
    'tests/test.sh': rewardIf(
      '[ "$(cat /etc/state)" = "$WANTED noninteractive" ]',
      '[ "$PWD $PLAIN $FILLED" = "/srv a b fallback" ]',
      '[ -f seed.txt ]',
    ),
  },
  dockerfile: {
    'task.toml': '[agent]\nuser = "nobody"\n[environment.healthcheck]\ncommand = "[[ -d /app ]]"',
    'environment/Dockerfile': `FROM ${BASE_IMAGE}\nWORKDIR /app\nRUN chown nobody .\n`,
    'solution/solve.sh': script('echo 42 >answer'),
    'tests/test.sh': script(
      '[ "$(id -un) $(stat -c %U answer)" = "root nobody" ] && reward=1 || reward=0',
      'echo "{\\"style\\": 0.5, \\"reward\\": $reward}" >/logs/verifier/reward.json',
      'echo 0.25 >/logs/verifier/reward.txt',
    ),
  },
  separate: {
    'task.toml': `artifacts = ["/srv/answer", { source = "/srv/out", exclude = ["*.tmp"] }, "/srv/absent"]
      ${ON_BASE}workdir = "/srv"
      [verifier]\nenvironment_mode = "separate"
      [[verifier.collect]]\ncommand = "cp /srv/answer /logs/artifacts/collected"`,
    'solution/solve.sh': script(
      'echo 42 >answer',
      'mkdir -p out/deep',
      'touch out/kept out/deep/a.tmp private',
    ),
    'tests/test.sh': rewardIf(
      'grep -q 42 /srv/answer',
      'grep -q 42 /logs/artifacts/collected',
      '[ -f /srv/out/kept ] && [ ! -e /srv/out/deep/a.tmp ]',
      '[ ! -e /srv/private ]',
    ),
  },
  verifierImage: {
    'task.toml': `${ON_BASE}[verifier]\nenvironment_mode = "separate"`,
    'solution/solve.sh': script('echo 42 >/logs/artifacts/answer'),
    'tests/Dockerfile': `FROM ${BASE_IMAGE}\nCOPY check.sh /tests/test.sh\n`,
    'tests/check.sh': rewardIf('grep -q 42 /logs/artifacts/answer'),
  },
};

/** A copy of the sample task, with these files replaced. */
export function sampleWith(files: Record<string, string | Buffer>): string {
  const folder = tempFolder();
  cpSync(sampleFolder(), folder, { recursive: true });
  writeTree(folder, files);
  return folder;
}

export const sampleFile = (path: string) => readFileSync(join(sampleFolder(), path), 'utf8');

export async function scoreFolder(engine, folder: string, candidate, options = {}, job = quietJob()) {
  return scoreTask(engine, await readTask({ folder }), candidate, options, job);
}
