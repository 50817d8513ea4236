import assert from 'node:assert/strict';
import { withHunksForced } from '../../src/patch/forced';

describe('a file with its misfits forced in', () => {
  it('has each hunk where it came closest, although lines were added since', () => {
    const misfits = [
      { line: 1, actual: 'a\n', wanted: 'A1\nA2\n' },
      { line: 5, actual: 'b\n', wanted: 'B\n' },
    ];
    assert.equal(withHunksForced('new\na\nb\nc\nd\nb\n', misfits), 'new\nA1\nA2\nb\nc\nd\nB\n');
  });

  it('keeps every line when a hunk has no place', () => {
    assert.equal(withHunksForced('a\nb\n', [{ line: 1, actual: 'gone\n', wanted: 'x\n' }]), 'a\nb\nx\n');
  });
});
