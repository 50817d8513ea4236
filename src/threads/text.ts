// Converting hundreds of megabytes of UTF-8 in one call would block for up to seconds.
import { StringDecoder } from 'node:string_decoder';
import { pauser } from '../patch/pause';

const SLICE = 1_000_000;

/** As `bytes.toString()`, but it lets other work run. */
export async function decodeInTurns(bytes: Buffer): Promise<string> {
  const [decoder, pause] = [new StringDecoder(), pauser(undefined)];
  let text = '';
  for (let at = 0; at < bytes.length; at += SLICE) {
    await pause();
    text += decoder.write(bytes.subarray(at, at + SLICE));
  }
  return text + decoder.end();
}

/** Parts that can each be encoded alone, since none ends inside a character. */
export function* slicesOf(text: string): Generator<string> {
  for (let at = 0; at < text.length;) {
    const end = at + SLICE + Number((text.codePointAt(at + SLICE - 1) ?? 0) > 0xffff);
    yield text.slice(at, end);
    at = end;
  }
}
