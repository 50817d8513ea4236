// What a report quotes: failures, notes and the patch.
import type { LinkedTest } from '../explain/explanation';
import { reachLabel } from '../explain/wording';
import { failuresOf, groupLabel, type TestResult } from '../model/score';
import { splitLines } from '../notes/follow';
import { fateLabel, type PlacedNote } from '../notes/place';
import { completionOf } from './analysis';
import { type Block, code, faint, leftOut, listing, paragraph, type Section, tag } from './document';
import type { Facts } from './facts';

const MOST_FAILURES = 100;
const UNFOLDED_FAILURES = 5;
const MOST_REACHES = 5;
const MESSAGE_LINES = 60;
const NOTED_LINES = 20;
const MOST_FILES = 200;
const FILE_LINES = 2000;
const UNFOLDED_LINES = 200;
const SIDES = { attempt: '', gold: "in gold's version", test: 'as the tests ran' };

export function testsOf(facts: Facts): Section {
  const { verdict, explanation } = facts;
  const failures = verdict && !verdict.resolved ? failuresOf(verdict) : [];
  const links = new Map(explanation?.tests.map(({ id, reaches }) => [id, reaches]));
  const entries = failures
    .slice(0, MOST_FAILURES)
    .map((test, index) => failureOf(test, links.get(test.id) ?? [], index >= UNFOLDED_FAILURES));
  return {
    heading: failures.length > 0 ? 'Failing tests' : 'Tests',
    blocks: [
      ...completionOf(facts),
      ...entries,
      ...leftOut(failures.length, MOST_FAILURES, 'the score has them all'),
    ],
  };
}

function failureOf(
  { id, group, status, message, stack }: TestResult,
  reaches: LinkedTest['reaches'],
  isFolded: boolean,
): Block {
  const frame = stack?.find(({ path }) => !path.startsWith('/'));
  const items = reaches
    .slice(0, MOST_REACHES)
    .map((reach) => ["Reaches gold's ", code(reach.name), faint(` (${reachLabel(reach)})`)]);
  return {
    kind: 'entry',
    title: [tag(`${groupLabel(group)} ${status}`, 'bad'), ' ', code(id)],
    isFolded,
    blocks: [
      message ? listing(message, MESSAGE_LINES) : paragraph(faint('The runner gave no reason.')),
      ...(frame ? [paragraph('At ', code(`${frame.path}:${frame.line}`))] : []),
      ...(items.length > 0 ? [{ kind: 'list', items } as const] : []),
    ],
  };
}

export function notesOf({ notes }: Facts): Section {
  const inOrder = notes.toSorted((a, b) => a.path.localeCompare(b.path) || a.start - b.start);
  return { heading: 'Notes', blocks: inOrder.map(noteOf) };
}

/** Lines that are gone are quoted as they were. */
function noteOf(placed: PlacedNote): Block {
  const { note } = placed;
  const { path, start, end, source } = placed.fate === 'gone' ? note : placed;
  const remarks = [SIDES[note.side], fateLabel(placed)].filter(Boolean).join('; ');
  return {
    kind: 'entry',
    title: [code(`${path}:${start === end ? start : `${start}-${end}`}`), faint(remarks && ` (${remarks})`)],
    blocks: [
      listing(
        splitLines(source)
          .slice(start - 1, end)
          .join('\n'),
        NOTED_LINES,
      ),
      { kind: 'quote', text: note.text },
    ],
  };
}

export function patchOf({ submission: { patch, warnings } }: Facts): Section {
  const text = patch.toString();
  const files = text === '' ? [] : text.split(/^(?=diff --git )/m);
  const isFolded = text.split('\n', UNFOLDED_LINES + 1).length > UNFOLDED_LINES;
  return {
    heading: 'Patch',
    blocks: [
      ...warnings.map(({ message }) => paragraph(faint(message))),
      ...(files.length === 0 ? [paragraph('It is empty.')] : []),
      ...files.slice(0, MOST_FILES).map((file) => fileOf(file, isFolded)),
      ...leftOut(files.length, MOST_FILES, 'benchside diff prints the whole patch'),
    ],
  };
}

/** A patch that was given and did not apply may be anything, so nothing here can fail. */
function fileOf(diff: string, isFolded: boolean): Block {
  const [head = '', binary] = diff.split(/^GIT binary patch$/m);
  const name = /^diff --git "?a\/(.*?)"? "?b\//.exec(head)?.[1];
  const hunks = head.search(/^@@ /m);
  const body = hunks < 0 || name === undefined ? head : head.slice(hunks);
  const count = (sign: RegExp): number => body.match(sign)?.length ?? 0;
  const change = /^(new|deleted) file mode/m.exec(head)?.[1];
  const size = binary === undefined ? `+${count(/^\+/gm)} −${count(/^-/gm)}` : 'binary';
  return {
    kind: 'entry',
    title: [
      name === undefined ? 'As given' : code(name),
      faint(` ${[change, size].filter(Boolean).join(', ')}`),
    ],
    blocks: [listing(body, FILE_LINES, true)],
    isFolded,
  };
}
