export const NEWLINE = 0x0a;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
export const OPEN_LIST = 0x5b;
export const CLOSE_LIST = 0x5d;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;

export const isSpace = (byte: number): boolean => byte <= 0x20;
export const isOpener = (byte?: number): boolean => byte === OPEN_OBJECT || byte === OPEN_LIST;
export const isCloser = (byte?: number): boolean => byte === CLOSE_OBJECT || byte === CLOSE_LIST;

/** What may stand between rows. Files that were joined end to end have a byte order mark there too. */
export const isSeparator = (byte: number): boolean =>
  isSpace(byte) || byte === COMMA || byte === 0xef || byte === 0xbb || byte === 0xbf;

/** Follows strings and brackets to find where a row ends. Whether the row is JSON is left to `JSON.parse`. */
export class Brackets {
  /** Why `scan` last returned. */
  stop: 'row' | 'line' | 'input' = 'input';
  deepest = 0;
  /** Set on what no JSON has: a line that ends inside a string, or an object straight after a value. */
  isBroken = false;
  /** The last byte outside strings that is not space. */
  previous = COMMA;

  private depth = 0;
  private isInString = false;
  private isEscaped = false;

  /** In a list or keyed object, a row with no brackets ends at a comma. Elsewhere it ends with its line. */
  constructor(private readonly isNested: boolean) {}

  /** Reads on to the end of the row, of a line or of the bytes, and returns the index after that. */
  scan(bytes: Buffer, from: number): number {
    for (let at = from; at < bytes.length; at++) {
      if (this.isInString) at = this.skipString(bytes, at);
      const byte = bytes[at];
      if (byte === undefined) break;
      if (byte === NEWLINE) {
        this.isBroken ||= this.isInString;
        return this.depth === 0 && !this.isNested ? this.stopAt('row', at) : this.stopAt('line', at + 1);
      }
      if (byte === QUOTE) this.isInString = !this.isInString;
      else if (isOpener(byte)) this.open();
      else if (this.depth > 0) {
        if (isCloser(byte) && --this.depth === 0) return this.stopAt('row', at + 1);
      } else if (this.isNested && (byte === COMMA || isCloser(byte))) return this.stopAt('row', at);
      if (!isSpace(byte)) this.previous = byte;
    }
    return this.stopAt('input', bytes.length);
  }

  /** Nearly all of a dataset is inside strings, so this loop decides the speed. */
  private skipString(bytes: Buffer, from: number): number {
    const { length } = bytes;
    let at = from + (this.isEscaped && bytes[from] !== NEWLINE ? 1 : 0);
    for (; at < length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE || byte === NEWLINE) break;
      if (byte === BACKSLASH && bytes[at + 1] !== NEWLINE) at++;
    }
    this.isEscaped = at > length;
    return at;
  }

  private open(): void {
    const { previous } = this;
    this.isBroken ||= previous !== COMMA && previous !== COLON && previous !== OPEN_LIST;
    this.deepest = Math.max(this.deepest, ++this.depth);
  }

  private stopAt(stop: Brackets['stop'], index: number): number {
    this.stop = stop;
    return index;
  }
}
