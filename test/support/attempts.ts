import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAttempt } from '../../src/attempt/create';
import { Store } from '../../src/attempt/store';
import { captureSubmission } from '../../src/attempt/submission';
import { WorkContainer } from '../../src/attempt/work-container';
import { readTask } from '../../src/benchmarks/registry';
import { quietJob } from '../../src/model/job';
import { BASE_IMAGE } from '../rig/images';
import { tempFolder, writeTree } from './folders';

export const REPOSITORY = `FROM ${BASE_IMAGE}
WORKDIR /repo
RUN mkdir src build && echo 'A = 1' >src/a.py && echo '*.log' >.gitignore && echo kept >tracked.log \\
 && git init -q && git config user.name t && git config user.email t@example.invalid \\
 && git add -f src .gitignore tracked.log && git commit -qm base && echo built >build/x.py && useradd -m worker
`;

/** A Harbor task that is resolved when src/a.py says `A = 2`. */
export function plainTask({ dockerfile = REPOSITORY, toml = '', verifier = '' } = {}) {
  const files = {
    'plain/task.toml': `schema_version = "1.3"\n${toml}`,
    'plain/instruction.md': 'Make A two.',
    'plain/environment/Dockerfile': dockerfile,
    'plain/solution/solve.sh': "#!/bin/sh\necho 'A = 2' >src/a.py\n",
    'plain/tests/test.sh': `#!/bin/sh\n${verifier}\ngrep -cx 'A = 2' src/a.py >/logs/verifier/reward.txt\n`,
  };
  return join(tempFolder(files), 'plain');
}

/** Call in a `describe`. Gives a function that opens attempts in one store, all removed afterwards. */
export function attemptOpener() {
  let store, engine;
  before(async () => {
    store = await Store.open(tempFolder());
    engine = await store.connect(process.env.DOCKER_HOST);
  });
  after(() => engine.clean([]));

  return async function open(folder = plainTask(), options = {}) {
    const warnings = [];
    const job = quietJob({ warn: (warning) => warnings.push(warning) });
    const opened = await createAttempt(store, engine, await readTask({ folder }), options, job);
    const { attempt } = opened;
    const bench = {
      ...{ store, engine, attempt, job, warnings, work: opened },
      reopen: async () => (bench.work = await WorkContainer.open(engine, attempt, undefined, job)),
      write: (files) => writeTree(attempt.folder, files),
      text: (path) =>
        existsSync(join(attempt.folder, path)) ? readFileSync(join(attempt.folder, path), 'utf8') : undefined,
      async sh(text, execOptions = {}) {
        const { exitCode, stdout, stderr } = await bench.work.exec(['sh', '-c', text], execOptions, job);
        assert.equal(exitCode, 0, `${text}\n${stdout}${stderr}`);
        return stdout.toString();
      },
      async submitted() {
        await bench.work.sync(job);
        return [...(await captureSubmission(attempt)).changes.keys()];
      },
    };
    return bench;
  };
}
