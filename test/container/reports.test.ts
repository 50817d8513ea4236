import assert from 'node:assert/strict';
import { join } from 'node:path';
import { projectFiles, recorded } from '../reports/project';
import { BASE_IMAGE } from '../rig/images';
import { tempFolder } from '../support/folders';
import { testEngine } from '../support/sandbox';
import { patchOf, scoreFolder } from '../tasks/harbor';

/** A task whose verifier hands over what a real runner printed for the project in its image. */
function replayingTask(language, output) {
  const under = (folder, entries) => entries.map(([path, text]) => [join(folder, path), text]);
  return tempFolder({
    'task.toml': '',
    'instruction.md': 'Mend the cart.',
    'environment/Dockerfile': `FROM ${BASE_IMAGE}\nWORKDIR /workspace\nCOPY project .\n`,
    'tests/test.sh': 'cp /tests/output/* /logs/verifier; echo 0 >/logs/verifier/reward.txt\n',
    ...Object.fromEntries([
      ...under('environment/project', Object.entries(projectFiles(language))),
      ...under(
        'tests/output',
        recorded(language, output).map(({ name, text }) => [name, text]),
      ),
    ]),
  });
}

describe('test results, placed in the source of a real container', () => {
  let engine;
  before(async () => (engine = await testEngine()));
  after(() => engine.clean([]));

  for (const [language, output] of [
    ['java', 'surefire'],
    ['java', 'gradle'],
    ['rust', 'cargo.txt'],
    ['python', 'unittest.txt'],
  ]) {
    it(`gives a failure in ${language}'s ${output} its own line, a stack and both values`, async () => {
      const { score, sources } = await scoreFolder(engine, replayingTask(language, output), patchOf(''));
      const { id, location, stack, expected, actual } = score.tests.find(
        (test) => test.expected !== undefined && !test.id.endsWith('inherited'),
      );
      const line = sources.get(location.path).split('\n')[location.line - 1];
      assert.ok(line.includes(id.split(/#|::|\./).at(-1)), `${id} is not defined by: ${line}`);
      assert.ok(stack.some(({ path, line }) => path === location.path && line > location.line));
      assert.notEqual(actual ?? expected, expected);
    });
  }
});
