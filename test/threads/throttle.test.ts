import assert from 'node:assert/strict';
import { Throttle } from '../../src/editor/throttle';
import { eventually } from '../support/eventually';

describe('throttled output', () => {
  function throttled() {
    const shown = [];
    return { shown, throttle: new Throttle((text) => shown.push(text)) };
  }

  it('arrives whole and unasked, in one batch', async () => {
    const { shown, throttle } = throttled();
    for (const text of ['one\n', 'tw', 'o\n']) throttle.write(text);
    await eventually(() => shown.length > 0);
    throttle.flush();
    assert.deepEqual(shown, ['one\ntwo\n']);
  });

  it('shows the last whole lines of a flood, and counts the rest', () => {
    const { shown, throttle } = throttled();
    const line = (number) => `${String(number).padStart(99, '.')}\n`;
    for (let number = 0; number < 100_000; number++) throttle.write(line(number));
    throttle.flush();
    const [, count, rest] = /^\n\[([\d,]+) characters are not shown\]\n(.*)$/s.exec(shown.join(''));
    assert.equal(Number(count.replaceAll(',', '')) + rest.length, 10_000_000);
    assert.ok(rest.length <= 1_000_000 && rest.length % 100 === 0 && rest.endsWith(line(99_999)));

    throttle.write('1 failed\n');
    throttle.flush();
    assert.equal(shown.at(-1), '1 failed\n');
  });
});
