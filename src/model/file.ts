/** A file as Git and containers hold it. The content of a link is its target. */
export interface FileEntry {
  readonly kind: 'file' | 'executable' | 'link';
  readonly content: Buffer;
}
