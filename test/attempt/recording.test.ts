import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Screen } from '../../src/attempt/activity-screen';
import { TerminalCommands } from '../../src/attempt/activity-terminal';
import { editBetween } from '../../src/review/trace/edit-between';
import { FileTrail } from '../../src/review/trace/file-trail';

const lines = (start, end) => ({ start, end });

describe('the lines on a screen', () => {
  it('count after a second, once, and not where they are folded', () => {
    const screen = new Screen();
    screen.show([lines(1, 3), lines(20, 30)], 0);
    assert.deepEqual(screen.take(999), []);
    assert.deepEqual(screen.take(1000), [lines(1, 3), lines(20, 30)]);
    assert.deepEqual(screen.take(5000), []);
  });

  it('count in a slow scroll, and not in a quick one', () => {
    const scroll = (msPerLine) => {
      const screen = new Screen();
      for (let top = 1; top <= 200; top++) screen.show([lines(top, top + 39)], top * msPerLine);
      return screen.take(200 * msPerLine + 1000);
    };
    assert.deepEqual(scroll(5), [lines(200, 239)]);
    assert.deepEqual(scroll(100), [lines(10, 239)]);
  });

  it('do not add up glances', () => {
    const screen = new Screen();
    for (const at of [0, 2000]) {
      screen.show([lines(1, 9)], at);
      screen.show([], at + 900);
    }
    assert.deepEqual(screen.take(9000), []);
  });

  it('are not new for being typed or moved, but are when a deletion brings them into view', () => {
    const screen = new Screen();
    screen.show([lines(1, 10)], 0);
    screen.take(1000);
    screen.edit(lines(4, 4), 3);
    screen.show([lines(1, 12)], 1000);
    assert.deepEqual(screen.take(3000), []);
    screen.edit(lines(2, 5), 1);
    screen.show([lines(1, 12)], 3000);
    assert.deepEqual(screen.take(4000), [lines(10, 12)]);
  });
});

describe('a save', () => {
  it('counts as reading only the lines that it changed', () => {
    const [before, after] = ['a\nb\nc\nd\ne\nf\n', 'new\na\nB\nc\ne\nf\nend\n'];
    const trail = new FileTrail('x.py', before);
    trail.add({ step: 1, kind: 'edit', edit: editBetween('x.py', before, after) });
    assert.deepEqual(
      [1, 2, 3, 4, 5, 6].filter((line) => trail.inBase(lines(line, line)).readAt),
      [2, 4],
    );
    assert.deepEqual(
      trail.readRanges(after).map(({ start }) => start),
      [1, 3, 7],
    );
    assert.equal(trail.unplacedEditAt, undefined);
  });

  it('is no edit if no line changed', () => {
    assert.equal(editBetween('x.py', 'a\nb\n', 'a\r\nb\r\n'), undefined);
  });
});

describe("a terminal's marks", () => {
  it('give the same commands however the output is cut, and are not taken from another session', () => {
    const foreign = '\x1b]7633;0123456789abcdef;prompt;0\r\n\x07';
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 60 }), (size) => {
        const events = [];
        const commands = new TerminalCommands((event) => events.push(event));
        const mark = (text) => `\x1b]7633;${commands.env.BENCHSIDE_MARKS};${text}\x07`;
        const session = [
          `${mark('prompt;0\r\n')}$ cat a\r\n${mark('start;/repo\r\n    1  cat a\r\n')}`,
          `\x1b[31mone\x1b[0m\r\n${foreign}\x1b[?1049hdrawn\x1b[?1049ltwo\r\n`,
          `${mark('prompt;3\r\n    1  cat a\r\n')}$ `,
        ].join('');
        for (let at = 0; at < session.length; at += size) commands.add(session.slice(at, at + size));
        assert.deepEqual(events, [
          { kind: 'command', command: 'cat a', cwd: '/repo', exitCode: 3, output: 'one\ntwo\n' },
        ]);
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
