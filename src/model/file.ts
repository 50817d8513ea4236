/** A file as Git and containers hold it. The content of a link is its target. */
export interface FileEntry {
  readonly kind: 'file' | 'executable' | 'link';
  readonly content: Buffer;
}

/** By path in the repository. */
export type Files = ReadonlyMap<string, FileEntry>;

/** By path in the repository; undefined where a file is deleted. */
export type Changes = ReadonlyMap<string, FileEntry | undefined>;
