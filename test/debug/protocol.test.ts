import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { framed, messagesIn } from '../../src/debug/protocol';
import { screen } from '../../src/debug/screen';

const read = (chunks) => Readable.from(messagesIn(Readable.from(chunks))).toArray();

describe("the debugger's stream", () => {
  it('is read whole, however it is cut', async () => {
    const messages = [{ text: 'é€' }, {}, { text: 'x'.repeat(100) }];
    const bytes = Buffer.from(messages.map(framed).join(''));
    assert.deepEqual(await read([bytes]), messages);
    assert.deepEqual(await read([...bytes].map((byte) => Buffer.of(byte))), messages);
  });

  it('is refused when it holds anything else', async () => {
    const texts = [
      `hello\n${framed({ a: 'x'.repeat(64) })}`,
      'Content-Length: 2\r\n\r\n[]',
      'Content-Length: 99999999999\r\n\r\n',
    ];
    for (const text of texts) await assert.rejects(read([Buffer.from(text)]), { code: 'debugger-failed' });
  });
});

describe('a message from the debugger', () => {
  const screened = (message) => screen(message, async (paths) => paths.map((path) => `container:${path}`));

  it('starts nothing on the host', async () => {
    assert.equal(await screened({ type: 'request', command: 'runInTerminal' }), undefined);
    assert.equal(await screened({ type: 'event', event: 'debugpyAttach' }), undefined);
  });

  it("names no file of the host's", async () => {
    const source = { path: '/home/me/a.py' };
    const output = await screened({ type: 'event', event: 'output', body: { output: 'x', source } });
    assert.deepEqual(output.body, { output: 'x' });
    const stackFrames = [
      { source },
      { source: { ...source, sourceReference: 3 } },
      { source: { path: '<string>' } },
    ];
    const stack = await screened({ type: 'response', command: 'stackTrace', body: { stackFrames } });
    assert.deepEqual(stack.body.stackFrames, [
      { source: { name: 'a.py', path: 'container:/home/me/a.py' } },
      { source: { name: 'a.py', sourceReference: 3 } },
      {},
    ]);
  });

  it('links to no command in an error', async () => {
    const error = { format: '[a](command:b)', url: 'command:b', variables: { c: 'd' } };
    const { body } = await screened({ type: 'response', command: 'next', success: false, body: { error } });
    assert.deepEqual(body.error, { format: '[a]\u200b(command:b)' });
  });
});
