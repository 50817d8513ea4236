import assert from 'node:assert/strict';
import fc from 'fast-check';
import { commandLine, commandsOf } from '../../src/runners/command';

describe('shell text as commands', () => {
  it('has variables, quotes and folders, and neither redirections nor comments', () => {
    const script = `# first\n(cd web && A='x y' mvn -Dtest=A#b "it's \\"so\\"" \\\n last 2>&1 >log) | cat`;
    assert.deepEqual(commandsOf(script), [
      { argv: ['mvn', '-Dtest=A#b', 'it\'s "so"', 'last'], env: { A: 'x y' }, cwd: 'web' },
      { argv: ['cat'], cwd: 'web' },
    ]);
  });

  it('reads back any arguments that it writes', () => {
    const property = fc.property(fc.array(fc.string({ unit: 'binary-ascii' })), (words) => {
      const command = { argv: ['run', ...words] };
      assert.deepEqual(commandsOf(commandLine(command)), [command]);
    });
    fc.assert(property, { seed: 1 });
  });
});
