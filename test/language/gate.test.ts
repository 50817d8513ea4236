import assert from 'node:assert/strict';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { screen } from '../../src/language/gate';

const resultOf = (result) => screen({ id: 1, result }, {}).toEditor.result;

describe('the gate between a server and the editor', () => {
  it('refuses requests that would act on the host, and those that it does not know', () => {
    for (const method of [
      'workspace/applyEdit',
      'window/showDocument',
      'client/registerFeature',
      ['$/progress'],
    ]) {
      const { toEditor, toServer } = screen({ id: 0, method }, {});
      assert.deepEqual([toEditor, toServer.id, toServer.error.code], [undefined, 0, -32601]);
      assert.deepEqual(screen({ method }, {}), {});
    }
    for (const junk of [null, 3, 'text', []]) assert.deepEqual(screen(junk, {}), {});
  });

  it("answers for configuration from the server's own settings", () => {
    const settings = { ty: { mode: 'off' } };
    const items = [{ section: 'ty.mode' }, { section: 'http.proxy' }, { section: 'constructor' }, {}];
    const { toServer } = screen({ id: 1, method: 'workspace/configuration', params: { items } }, settings);
    assert.deepEqual(toServer.result, ['off', null, null, settings]);
  });

  it('sends a notification to the log, and breaks the links of progress and errors', () => {
    const message = '[x](command:y)';
    assert.equal(
      screen({ method: 'window/showMessage', params: { message } }, {}).toEditor.method,
      'window/logMessage',
    );
    for (const sent of [
      { method: '$/progress', params: { value: { message } } },
      { id: 1, error: { message } },
    ])
      assert.match(JSON.stringify(screen(sent, {}).toEditor), /\[x\]\u200b\(command/);
  });

  it("takes the command and the snippet from a completion, and leaves its text and the server's data", () => {
    const kept = { label: 'vec![]', insertText: 'a[0](b)', data: { command: 'its own' } };
    assert.deepEqual(resultOf([{ ...kept, command: { command: 'x' }, insertTextFormat: 2 }]), [kept]);
  });

  it('leaves Markdown no image, and no link but to the web', () => {
    const markdown = new MarkdownIt();
    markdown.validateLink = () => true;
    const render = (value) =>
      markdown.render(resultOf({ contents: { kind: 'markdown', value } }).contents.value);
    assert.match(render('[docs](https://example.invalid)'), /<a href="https:/);
    const piece = fc.constantFrom(
      ...'![]()<>`\\ \n'.split(''),
      '[a]',
      '[a]: ',
      '(file:///a)',
      'file:///a',
      '(https://a)',
      '```\n',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 14 }), (pieces) =>
        assert.doesNotMatch(render(pieces.join('')), /<img|href="(?!https:)/),
      ),
      { seed: 1, numRuns: 5000 },
    );
  });
});
