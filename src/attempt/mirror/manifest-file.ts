import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { pauser } from '../../patch/pause';
import { ignoreAbsence, parseJson, readJson, writeJson } from '../json-file';
import type { Manifest, Skipped } from './manifest';
import { hasSettled, type Version } from './side';
import type { Agreement } from './sync';

const AGREEMENTS_IN_TURN = 2000;

type Stored = Omit<Manifest, 'agreements' | 'skipped'> & {
  readonly agreements: [string, Agreement][];
  readonly skipped?: [string, Skipped][];
};

/** The files pushed since the manifest was written. */
interface Pushes {
  readonly format: 1;
  /** The digest of the manifest that they amend. Any writer of another thereby voids them. */
  readonly amends: string;
  readonly versions: [string, Version][];
}

interface Parsed {
  readonly manifest: Manifest;
  readonly digest: string;
  /** Of the file, where another write could not have kept it. */
  readonly stamp?: string;
}

/** A manifest on disk. It can take many megabytes, so it is parsed only when it changes, and a save only amends it. */
export class ManifestFile {
  private parsed?: Parsed;
  private amended?: { readonly key: string; readonly manifest: Manifest };

  constructor(
    private readonly path: string,
    private readonly pushesPath: string,
  ) {}

  async read(): Promise<Manifest | undefined> {
    const parsed = await this.parse();
    const versions = parsed ? await this.pushesTo(parsed) : [];
    if (!parsed || versions.length === 0) return parsed?.manifest;
    const key = JSON.stringify([parsed.digest, versions]);
    if (key !== this.amended?.key) {
      const agreements = new Map(parsed.manifest.agreements);
      for (const [path, version] of versions) agreements.set(path, { version });
      this.amended = { key, manifest: { ...parsed.manifest, agreements } };
    }
    return this.amended.manifest;
  }

  get hasAmendments(): boolean {
    return existsSync(this.pushesPath);
  }

  async write(manifest: Manifest): Promise<void> {
    const bytes = await serialise(manifest);
    await writeFileAtomic(this.path, bytes);
    this.parsed = { manifest, digest: digestOf(bytes) };
    await rm(this.pushesPath, { force: true });
  }

  async amend(pushed: ReadonlyMap<string, Version>): Promise<void> {
    const parsed = await this.parse();
    if (!parsed) return;
    const versions = [...new Map([...(await this.pushesTo(parsed)), ...pushed])];
    await writeJson(this.pushesPath, { format: 1, amends: parsed.digest, versions } satisfies Pushes);
  }

  private async pushesTo({ digest }: Parsed): Promise<Pushes['versions']> {
    const pushes = await readJson<Pushes>(this.pushesPath);
    return pushes?.format === 1 && pushes.amends === digest ? pushes.versions : [];
  }

  private async parse(): Promise<Parsed | undefined> {
    const nowMs = Date.now();
    const stats = await stat(this.path).catch(ignoreAbsence);
    if (!stats) return undefined;
    const stamp = [stats.size, stats.ino, stats.mtimeMs, stats.ctimeMs].join();
    if (stamp === this.parsed?.stamp) return this.parsed;

    const bytes = await readFile(this.path).catch(ignoreAbsence);
    if (!bytes) return undefined;
    const digest = digestOf(bytes);
    const manifest =
      digest === this.parsed?.digest ? this.parsed.manifest : revive(parseJson(bytes.toString(), this.path));
    return (this.parsed = { manifest, digest, stamp: hasSettled(stats.ctimeMs, nowMs) ? stamp : undefined });
  }
}

function revive(stored: Stored): Manifest {
  const { agreements, skipped } = stored;
  return { ...stored, agreements: new Map(agreements), skipped: skipped && new Map(skipped) };
}

/** As JSON of `Stored`, a part at a time. */
async function serialise({ agreements, skipped, ...rest }: Manifest): Promise<Buffer> {
  const pause = pauser(undefined);
  const entries = [...agreements];
  const parts = [Buffer.from('{"agreements":[')];
  for (let start = 0; start < entries.length; start += AGREEMENTS_IN_TURN) {
    const items = JSON.stringify(entries.slice(start, start + AGREEMENTS_IN_TURN)).slice(1, -1);
    parts.push(Buffer.from(start === 0 ? items : `,${items}`));
    await pause();
  }
  const members = JSON.stringify({ ...rest, skipped: skipped && [...skipped] }).slice(1);
  return Buffer.concat([...parts, Buffer.from(`],${members}\n`)]);
}

function digestOf(bytes: Buffer): string {
  return createHash('sha1').update(bytes).digest('hex');
}
