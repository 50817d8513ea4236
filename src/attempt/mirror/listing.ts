import { posix } from 'node:path';
import { BenchError } from '../../model/errors';
import { pauser } from '../../patch/pause';
import { hasSettled, type Sighting } from './side';

/** A stamp of size, mode in hexadecimal, inode and two times; then the path. */
const STAT_LINE = /^((\d+)\|(\w)\w+\|\d+\|[^|]+\|([^|]+))\|(.*)$/s;
const [FILE, LINK] = ['8', 'a'];

/** Reads what scan.sh printed of `root`. The paths are untrusted. */
export async function readListing(printed: string, root: string): Promise<Map<string, Sighting>> {
  const lines = printed.trimEnd().split('\n');
  const now = STAT_LINE.exec(lines[0] ?? '')?.[4];
  if (!now || lines.at(-1) !== 'end') {
    throw new BenchError(
      'scan-failed',
      `The list of files in ${root} was cut short, so nothing was synced.`,
      {
        remedy: 'Try again. If it keeps happening, check the memory and disk space of the container.',
      },
    );
  }
  const scannedAtMs = timeMs(now);
  const pause = pauser(undefined);
  const sightings = new Map<string, Sighting>();
  for (const [number, line] of lines.entries()) {
    if (number % 1000 === 0) await pause();
    const [, stamp = '', size, type, changed = '', path = ''] = STAT_LINE.exec(line) ?? [];
    if (type !== FILE && type !== LINK) continue;
    if (!path.startsWith('./') || path.endsWith('/.benchside-incoming')) continue;
    sightings.set(
      path.includes('//') ? posix.normalize(path) : path.slice(2),
      new Listed(Number(size), stamp, changed, scannedAtMs),
    );
  }
  return sightings;
}

/** Its time is parsed only when asked for, which for most files is never. */
class Listed implements Sighting {
  constructor(
    readonly size: number,
    readonly stamp: string,
    private readonly changed: string,
    private readonly scannedAtMs: number,
  ) {}

  get settled(): boolean {
    return hasSettled(timeMs(this.changed), this.scannedAtMs);
  }
}

function timeMs(text: string): number {
  return Date.parse(text.replace(' ', 'T').replace(' ', ''));
}
