import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { Store } from '../../src/attempt/store';
import { quietJob } from '../../src/model/job';
import { followNote, renamedTo, splitLines } from '../../src/notes/follow';
import { deleteNote, newNote, readNotes, saveNote } from '../../src/notes/store';
import { tempFolder, writeTree } from '../support/folders';

const SOURCE = 'def total(items):\n    price = sum(items)\n    return price\n\ndef other():\n    pass\n';

describe("a note's line", () => {
  const follow = (text, start = 2, end = start) => {
    const found = followNote({ source: SOURCE, start, end }, text);
    return `${found.start}-${found.end} ${found.fate}`;
  };

  for (const [what, text, expected] of [
    ['lines are added above', `import os\n\n${SOURCE}`, '4-4 same'],
    [
      'indentation and line endings change',
      SOURCE.replaceAll('    ', '\t').replaceAll('\n', '\r\n'),
      '2-2 same',
    ],
    ['it is moved', `${SOURCE.replace('    price = sum(items)\n', '')}    price = sum(items)\n`, '6-6 same'],
    [
      'it is edited among new lines',
      SOURCE.replace('price = sum(items)', 'check()\n    price = sum(items) + tax'),
      '3-3 changed',
    ],
    ['it is rewritten', SOURCE.replace('price = sum(items)', 'raise Error'), '2-2 changed'],
    ['it is deleted', SOURCE.replace('    price = sum(items)\n', ''), '2-2 gone'],
    ['the file is emptied', '', '1-1 gone'],
  ])
    it(`is found when ${what}`, () => assert.equal(follow(text), expected));

  it('may be several, which stretch and shrink', () => {
    assert.equal(follow(SOURCE.replace('    return', '    log()\n    return'), 1, 3), '1-4 changed');
    assert.equal(follow(SOURCE.replace('def total(items):\n', ''), 1, 3), '1-2 changed');
  });

  it('is always within the text, and is called the same only if it is', () => {
    const text = fc.array(fc.constantFrom('', 'a', 'b', 'a b', '}', 'c d'), { minLength: 1 });
    fc.assert(
      fc.property(text, text, fc.nat(), (before, after, pick) => {
        const line = (pick % before.length) + 1;
        const { start, end, fate } = followNote(
          { source: before.join('\n'), start: line, end: line },
          after.join('\n'),
        );
        assert.ok(start >= 1 && start === end && end <= splitLines(after.join('\n')).length);
        if (fate === 'same') assert.equal(after[start - 1], before[line - 1]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('is looked for in a new file only if that is much like its own', () => {
    const unlike = ['b.py', 'def other():\n    return 1\nx = 2\n'];
    assert.equal(renamedTo(SOURCE, new Map([unlike, ['c.py', `import os\n${SOURCE}`]])), 'c.py');
    assert.equal(renamedTo(SOURCE, new Map([unlike])), undefined);
  });
});

describe("an attempt's notes", () => {
  let attempt, warnings;
  const note = (text) => newNote({ side: 'attempt', path: 'a.py', start: 2, end: 2, source: SOURCE, text });
  const texts = async () =>
    (await readNotes(attempt, quietJob({ warn: ({ code }) => warnings.push(code) })))
      .map(({ text }) => text)
      .sort();
  beforeEach(async () => {
    const store = await Store.open(tempFolder({ 'attempts/one/attempt.json': '{"mirrorName":"repo"}' }));
    [attempt, warnings] = [await store.require('one'), []];
  });

  it('are all kept when added, edited and deleted at once', async () => {
    const [a, b, c] = ['a', 'b', 'c'].map(note);
    await Promise.all([a, b].map((each) => saveNote(attempt, each)));
    await Promise.all([saveNote(attempt, { ...a, text: 'A' }), deleteNote(attempt, b), saveNote(attempt, c)]);
    assert.deepEqual([await texts(), warnings], [['A', 'c'], []]);
  });

  it('lose nothing to one that is damaged or of a newer version, which is left alone', async () => {
    await saveNote(attempt, note('a'));
    writeTree(attempt.file('notes'), {
      'cut.json': '{"vers',
      'new.json': JSON.stringify({ ...note('b'), version: 2 }),
    });
    assert.deepEqual([await texts(), warnings], [['a'], ['unreadable-note', 'unreadable-note']]);
    assert.equal(readdirSync(attempt.file('notes')).length, 3);
  });

  it('do not bring a deleted attempt back', async () => {
    rmSync(attempt.paths.records, { recursive: true });
    await assert.rejects(saveNote(attempt, note('a')));
    assert.equal(existsSync(attempt.paths.records), false);
  });
});
