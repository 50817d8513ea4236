import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonl } from '../datasets/rows';
import { python312, run } from '../rig/tools';
import { tempFolder } from '../support/folders';

/** With no record, the harness derives gold in its own way. It gets no network, only the engine's socket. */
export async function scoreOfficially(row, record?, { isWhiteBox = false } = {}) {
  const python = join(await python312(['featurebench==0.2.3']), 'python');
  const folder = tempFolder({
    'row.json': JSON.stringify(row),
    ...(record && { 'output.jsonl': jsonl(record) }),
    'run_metadata.json': JSON.stringify({ white_box: isWhiteBox }),
  });
  const isolation = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-current-user'];
  await run('unshare', [...isolation, python, '-P', join(__dirname, 'featurebench.py'), folder], {
    cwd: folder,
    env: { ...process.env, HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_TELEMETRY: '1' },
  });
  return { folder, ...JSON.parse(readFileSync(join(folder, 'outcome.json'), 'utf8')) };
}
