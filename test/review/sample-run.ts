import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleFolder } from '../../src/datasets/sample';
import { tempFolder } from '../support/folders';

export const [REPO, GOLD, FLAWED] = ['environment/pantry', 'solution/solution.patch', '../flawed.patch'].map(
  (path) => join(sampleFolder(), path),
);

/** The log of a mini-swe-agent run of the sample. It reads the first of the two functions that it then leaves. */
export function sampleRun(fields = {}) {
  const storage = readFileSync(join(REPO, 'pantry/storage.py'), 'utf8').split('\n');
  const calls = [
    ["sed -n '9,11p' /app/pantry/storage.py", `${storage.slice(8, 11).join('\n')}\n`],
    ['grep -n Fraction /app/pantry/storage.py | tail -1', `15:${storage[14]}\n`],
    ['git log --all --grep=range', ''],
    ['mystery-tool pantry', ''],
  ];
  const messages = calls.flatMap(([command, output]) => [
    { role: 'assistant', content: `\`\`\`bash\n${command}\n\`\`\`` },
    { role: 'user', content: `<returncode>0</returncode>\n<output>\n${output}</output>` },
  ]);
  const info = { submission: readFileSync(FLAWED, 'utf8') };
  const log = JSON.stringify({ trajectory_format: 'mini-swe-agent-1', info, messages, ...fields });
  return join(tempFolder({ 'run.traj.json': log }), 'run.traj.json');
}
