import type { Log } from '../../model/score';
import { readFiles } from '../../sandbox/files';
import { ROOT_USER, type Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import listLogsScript from './list-logs.sh';

const FILE_BYTES = 32_000_000;
const TOTAL_BYTES = 96_000_000;
const BINARY = /\.(png|jpe?g|gif|webp|mp4|webm|pdf|zip|t?gz|xz|zst|tar|jar|bin|pyc|db|sqlite3?)$/i;

/** Where a verifier leaves output. */
interface LogSource {
  /** The folder that the logs are named from. */
  readonly folder: string;
  /** The arguments of a `find` that selects them. */
  readonly find: readonly string[];
}

export async function collectLogs(sandbox: Sandbox, source: LogSource, signal: AbortSignal): Promise<Log[]> {
  const script = { purpose: 'list the test logs', text: listLogsScript, args: source.find };
  const listing = (await runScript(sandbox, script, { user: ROOT_USER, signal })).toString();
  const files = [...listing.matchAll(/^(\d+) (\/.+)$/gm)];
  const kept = keptLogs(files.map(([, bytes, path = '']) => ({ bytes: Number(bytes), path })));
  const paths = kept.map(({ path }) => path);
  const prefix = `${source.folder}/`;
  return [...(await readFiles(sandbox, paths.sort(), signal))]
    .filter(([path]) => path.startsWith(prefix))
    .map(([path, { content }]) => ({ name: path.slice(prefix.length), text: content.toString() }));
}

/** Where there is too much to keep, the smallest files win, so the reward is never lost. */
export function keptLogs<File extends { path: string; bytes: number }>(files: readonly File[]): File[] {
  let total = 0;
  return files
    .filter(({ bytes, path }) => bytes <= FILE_BYTES && !BINARY.test(path))
    .sort((a, b) => a.bytes - b.bytes)
    .filter(({ bytes }) => (total += bytes) <= TOTAL_BYTES);
}

export function logText(logs: readonly Log[], name: string): string | undefined {
  return logs.find((log) => log.name === name)?.text;
}
