import assert from 'node:assert/strict';
import { benchmarkOf, readTask } from '../../src/benchmarks/registry';
import { quickPlan } from '../../src/benchmarks/swebench/quick';
import { sampleFolder } from '../../src/datasets/sample';
import { quietJob } from '../../src/model/job';
import { Transcript } from '../../src/quick/transcript';
import { harborTask, ON_BASE, script } from '../tasks/harbor';

async function planOf(folder, suite) {
  const task = await readTask({ folder });
  return benchmarkOf(task).quickPlan(task, quietJob(), suite);
}

describe('the plan of a quick run', () => {
  const swePlan = (step) => {
    const evalScript = `#!/bin/bash\nset -uxo pipefail\nexport LANG=C\ngit show\n${step}\ngit checkout abc t.py
git apply -v - <<'EOF_1'\n+make\n+: '>>>>> Start Test Output'\nEOF_1
: '>>>>> Start Test Output'\npytest -rA t.py\n: '>>>>> End Test Output'\n`;
    return quickPlan({ spec: { evalScript, testPatch: 'diff' } });
  };

  it("has SWE-bench's command and its set-up, without the handling of the hidden tests", () => {
    const { commands, build } = swePlan('make');
    assert.deepEqual(
      [commands, build.script.split(/\n+/)],
      [[{ argv: ['pytest', '-rA', 't.py'] }], ['export LANG=C', 'make', '']],
    );
  });

  it('repeats an editable install only for compiled code, and any other step for every change', () => {
    const follows = (step) => ['a.py', 'a.pyx', 'setup.py'].filter(swePlan(step).build.follows);
    assert.deepEqual(follows('python -m pip install -v -e .[test]'), ['a.pyx', 'setup.py']);
    assert.deepEqual(follows('python -m pip install .'), ['a.py', 'a.pyx', 'setup.py']);
  });

  it("has the lists of LoLBench's suite, and the verifier's user", async () => {
    const [union, orig] = [await planOf(sampleFolder()), await planOf(sampleFolder(), 'orig')];
    assert.deepEqual(
      [union.failToPass.length, orig.failToPass.length, union.environment.user],
      [6, 5, 'root'],
    );
  });

  const verifier = (...lines) => ({
    'tests/test.sh': script(...lines),
    'tests/test_a.py': '',
    'tests/helper.py': '',
  });

  it("has the files that a Harbor verifier's pytest command names", async () => {
    const plan = await planOf(
      harborTask(verifier('pip install pytest', 'uvx -w pytest==8 pytest $TEST_DIR -rA')),
    );
    assert.deepEqual(
      [plan.failToPass, plan.build.script],
      [['/tests/test_a.py'], '#!/bin/sh\npip install pytest'],
    );
  });

  for (const [what, files] of Object.entries({
    'another tool': verifier('make check'),
    'two pytest commands': verifier('pytest /tests', 'pytest /tests/test_a.py'),
    'a conditional run': verifier('if true; then', '  pytest /tests', 'fi'),
    'a variable': verifier('pytest "$FILES"'),
    "the repository's tests": verifier('pytest tests'),
    'a container of its own': {
      ...verifier('pytest /tests'),
      'task.toml': `${ON_BASE}[verifier]\nenvironment_mode = "separate"`,
    },
  })) {
    it(`is refused for a Harbor verifier with ${what}`, () =>
      assert.rejects(planOf(harborTask(files)), { code: 'no-quick-runs' }));
  }
});

describe("a run's transcript", () => {
  it('gives whole plain lines however the output is cut', () => {
    const output = 'a \x1b[32mok\x1b[0m\r\n\nlast';
    for (let cut = 0; cut <= output.length; cut++) {
      const lines = [];
      const transcript = new Transcript((line) => lines.push(line));
      transcript.write(output.slice(0, cut));
      transcript.write(output.slice(cut));
      assert.deepEqual([transcript.end(), lines], [`${output}\n`, ['a ok', '', 'last']]);
    }
  });
});
