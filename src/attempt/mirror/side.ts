import { createHash } from 'node:crypto';
import type { FileEntry } from '../../model/file';
import { GIT_MODES } from '../../patch/objects';

/** A file's Git mode and blob id, as `git ls-tree` gives them. */
export type Version = `${string} ${string}`;

export function versionOf(entry: FileEntry): Version;
export function versionOf(entry: FileEntry | undefined): Version | undefined;
export function versionOf(entry: FileEntry | undefined): Version | undefined {
  if (!entry) return undefined;
  const blob = createHash('sha1').update(`blob ${entry.content.length}\0`).update(entry.content);
  return `${GIT_MODES[entry.kind]} ${blob.digest('hex')}`;
}

/** What a scan knows of a file without reading it. */
export interface Sighting {
  readonly size: number;
  /** Differs whenever the file was written. Only ever compared with an earlier stamp from the same side. */
  readonly stamp: string;
  /** False while another write could still fall in the same clock tick, and so keep the stamp. */
  readonly settled: boolean;
  /** Where the scan can tell it. It then counts in place of the rest. */
  readonly version?: Version;
}

export function hasSettled(changedAtMs: number, scannedAtMs: number): boolean {
  const tickMs = changedAtMs % 1000 === 0 ? 2000 : 50;
  return scannedAtMs - changedAtMs > tickMs;
}

export interface Write {
  readonly path: string;
  /** What must still be there for the write to happen. */
  readonly expected: Version | undefined;
  /** Undefined deletes the file. */
  readonly entry: FileEntry | undefined;
}

/** `raced`: the file was no longer as expected. Any other value is the reason, for the user. */
export type Refusal = 'raced' | { readonly reason: string };

/** One end of a mirror. Paths are relative, with forward slashes. */
export interface Side {
  /** Tracked and unignored files. A hint only: what a scan lacks may still exist. Rejects rather than fall short. */
  scan(): Promise<Map<string, Sighting>>;
  /** The truth: a path left out does not exist. */
  read(paths: readonly string[]): Promise<Map<string, FileEntry>>;
  /** Writes in order, and returns what it did not write. */
  write(writes: readonly Write[]): Promise<Map<string, Refusal>>;
}
