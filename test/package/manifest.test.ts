import assert from 'node:assert/strict';
import { ESLint } from 'eslint';
import manifest from '../../package.json';
import typings from '@types/vscode/package.json';
import { CHECKOUT } from '../rig/tools';

describe('the extension', () => {
  it('asks for no proposed API, and compiles against the oldest editor that it accepts', () => {
    assert.equal(manifest.enabledApiProposals, undefined);
    assert.equal(manifest.engines.vscode, `^${typings.version}`);
  });

  it('is kept by the linter from importing down the layers, and from blocking calls', async () => {
    const text =
      "import 'vscode';\nimport '../cli/main';\nexport { spawnSync };\nimport { spawnSync } from 'node:child_process';\n";
    const [{ messages }] = await new ESLint({ cwd: CHECKOUT }).lintText(text, {
      filePath: 'src/scoring/score.ts',
    });
    assert.deepEqual(
      messages.map(({ ruleId }) => ruleId),
      ['no-restricted-imports', 'no-restricted-imports', 'no-restricted-syntax'],
    );
  });
});
