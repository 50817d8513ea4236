import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import type { FileEntry } from '../../model/file';
import { GIT_MODES } from '../../patch/objects';
import { readFiles } from '../../sandbox/files';
import { ROOT_USER, type Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import { readListing } from './listing';
import push from './push.sh';
import scan from './scan.sh';
import type { Refusal, Side, Sighting, Write } from './side';

export interface ContainerFolder {
  readonly sandbox: Sandbox;
  readonly root: string;
  /** `uid:gid` of the user who works there. */
  readonly owner: string;
  /** Files to leave in the container alone. */
  readonly unsubmitted: readonly string[];
}

/** A folder in a container, handled as root so that no file looks absent for want of permission. */
export class ContainerSide implements Side {
  constructor(
    private readonly folder: ContainerFolder,
    private readonly signal: AbortSignal,
  ) {}

  async scan(): Promise<Map<string, Sighting>> {
    const { root, unsubmitted } = this.folder;
    const sightings = await readListing(await this.run(`list the files in ${root}`, scan, [root]), root);
    for (const path of unsubmitted) sightings.delete(path);
    return sightings;
  }

  async read(paths: readonly string[]): Promise<Map<string, FileEntry>> {
    const absolute = (path: string): string => posix.join(this.folder.root, path);
    const files = await readFiles(this.folder.sandbox, paths.map(absolute), this.signal);
    const found = new Map<string, FileEntry>();
    for (const path of paths) {
      const entry = files.get(absolute(path));
      if (entry) found.set(path, entry);
    }
    return found;
  }

  async write(writes: readonly Write[]): Promise<Map<string, Refusal>> {
    if (writes.length === 0) return new Map();
    const { root, owner } = this.folder;
    const printed = await this.run(`write files in ${root}`, push, [root, owner], await archiveOf(writes));
    const refusals = new Map<string, Refusal>();
    for (const [, number, why] of printed.matchAll(/^(\d+) (raced|blocked)$/gm)) {
      const refusal =
        why === 'raced' ? why : { reason: 'a file, folder or link in the container is in its way' };
      refusals.set(writes[Number(number)]?.path ?? '', refusal);
    }
    return refusals;
  }

  private async run(purpose: string, text: string, args: string[], stdin?: Buffer): Promise<string> {
    const options = { user: ROOT_USER, cwd: '/', stdin, signal: this.signal };
    return (await runScript(this.folder.sandbox, { purpose, text, args }, options)).toString();
  }
}

function archiveOf(writes: readonly Write[]): Promise<Buffer> {
  const archive = pack();
  const plan = writes.map(({ path, expected, entry }, number) => {
    const name = String(number);
    if (entry?.kind === 'link') archive.entry({ name, type: 'symlink', linkname: entry.content.toString() });
    else if (entry) archive.entry({ name }, entry.content);
    return `${number} ${entry ? GIT_MODES[entry.kind] : '-'} ${expected?.replace(' ', ':') ?? '-'} ${path}\n`;
  });
  archive.entry({ name: 'plan' }, plan.join(''));
  archive.finalize();
  return buffer(archive);
}
