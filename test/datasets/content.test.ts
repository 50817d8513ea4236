import assert from 'node:assert/strict';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { MEGABYTE } from '../../src/datasets/bytes';
import { decodeContent, MAX_CONTENT_BYTES, readContent } from '../../src/datasets/content';
import { tempFolder } from '../support/folders';
import { LFS_POINTER } from './rows';

const read = (content) => readContent(join(tempFolder({ file: content }), 'file'));

describe('readContent and decodeContent', () => {
  const TEXT = '+é🙂\r\n+\uFEFFsecond\n\r+last';
  const LATIN = Buffer.from('+caf\xe9\0\r\n', 'latin1');
  const FORMS = {
    'plain text': [TEXT, TEXT],
    'a byte order mark': [`\uFEFF${TEXT}`, TEXT],
    'UTF-16': [Buffer.from(`\uFEFF${TEXT}`, 'utf16le'), TEXT],
    'big-endian UTF-16 with no byte order mark': [Buffer.from(TEXT, 'utf16le').swap16(), TEXT],
    'gzip of UTF-16': [gzipSync(Buffer.from(`\uFEFF${TEXT}`, 'utf16le')), TEXT],
    'gzip in two members': [Buffer.concat([gzipSync('one '), gzipSync('two')]), 'one two'],
    'bytes that are not UTF-8': [LATIN, LATIN],
    'a log that starts with zeros': ['\0\0\0\0log', '\0\0\0\0log'],
    nothing: ['', ''],
  };
  for (const [form, [content, expected]] of Object.entries(FORMS)) {
    it(`give the bytes that were meant by ${form}`, async () => {
      assert.deepEqual(await read(content), Buffer.from(expected));
      assert.deepEqual(await decodeContent(Buffer.from(content)), Buffer.from(expected));
    });
  }

  it('name what is not the file that was meant', async () => {
    await assert.rejects(read(LFS_POINTER), { code: 'lfs-pointer', message: /file is a Git LFS pointer/ });
    await assert.rejects(readContent(tempFolder()), { message: /is a folder/ });
    await assert.rejects(readContent(join(tempFolder(), 'none')), { code: 'source-not-found' });
    await assert.rejects(read(gzipSync(TEXT.repeat(99)).subarray(0, -4)), { message: /cut short/ });
  });

  it('stop unpacking at the limit', async () => {
    const member = gzipSync(Buffer.alloc(MEGABYTE, 'x'));
    const bomb = Buffer.concat(Array((100 * MAX_CONTENT_BYTES) / MEGABYTE).fill(member));
    await assert.rejects(decodeContent(bomb), { code: 'file-too-large', message: /256 MB/ });
  });
});
