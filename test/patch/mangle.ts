// True changes, and what agents and their tools do to the patches for them.
import { structuredPatch } from 'diff';
import fc from 'fast-check';

/** Few kinds of line, so that hunks often have rivals, and some that look like parts of a patch. */
const line = fc.oneof(
  { weight: 5, arbitrary: fc.nat(40).map((n) => `${' '.repeat((n % 3) * 2)}value${n} = é(${n})`) },
  { weight: 2, arbitrary: fc.constantFrom('', '', '}', '  pass') },
  { weight: 1, arbitrary: fc.constantFrom('- item', '+ item', '-- note', '---', '```', '@@ x', '\\ y') },
);
const step = fc.oneof(
  { weight: 8, arbitrary: line.map((text) => [[text], [text]]) },
  { weight: 1, arbitrary: fc.tuple(fc.array(line, { maxLength: 2 }), fc.array(line, { maxLength: 2 })) },
);
const versions = fc
  .tuple(
    fc.array(step, { minLength: 4, maxLength: 40, size: 'max' }),
    fc.constantFrom('\n', '\n', '\n', '\r\n'),
  )
  .map(([steps, end]) =>
    [0, 1].map((side) => steps.flatMap((each) => each[side].map((text) => text + end)).join('')),
  )
  .filter(([before, after]) => before !== after);

export const change = fc.array(versions, { minLength: 1, maxLength: 2 }).map((files) => {
  const side = (index) => Object.fromEntries(files.map((file, n) => [`src/f${n}.py`, file[index]]));
  return { before: side(0), after: side(1) };
});

/** Each acts on one hunk, `{ header, lines }`, or on the whole text. They are listed in the order of use. */
const ON_HUNKS = {
  miscount: ({ header, lines }, n) => ({
    header: header.replace(
      /,(\d+)/g,
      (_, count, at) => `,${Math.max(1, Number(count) + ((n + at) % 5) - 2)}`,
    ),
    lines,
  }),
  bare: ({ lines }) => ({ header: '@@ ... @@', lines }),
  trailingSpace: ({ header, lines }) => ({
    header,
    lines: lines.map((text) => text.replace(/^( .*\))/, '$1 ')),
  }),
  misquote: ({ header, lines }) => ({
    header,
    lines: lines.map((text, at) => (at === 0 ? text.replace(/^( +)value/, '$1other') : text)),
  }),
  unmark: ({ header, lines }) => ({ header, lines: lines.map((text) => text.replace(/^ /, '')) }),
};
const ON_TEXT = {
  unprefix: (text) => text.replace(/ [ab]\/src/g, ' src'),
  absolute: (text) => text.replace(/ [ab]\/src/g, ' /testbed/src'),
  trim: (text) => `${text.replace(/(\n ?\r?)+$/, '')}\n`,
  indent: (text) => text.replace(/[^\n]+/g, '  $&'),
  fence: (text) => `The fix:\n\n\`\`\`diff\n${text}\`\`\`\n\n- It works.\n`,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  blank: (text) => `\n${text}`,
  unend: (text) => text.replace(/\r?\n$/, ''),
};

export const manglings = fc.subarray([...Object.keys(ON_HUNKS), ...Object.keys(ON_TEXT)], { maxLength: 3 });

export function mangledPatch({ before, after }, names = []) {
  const sections = Object.keys(before).map((path) => {
    const hunks = structuredPatch(path, path, before[path], after[path], '', '', { context: 3 }).hunks.map(
      ({ oldStart, oldLines, newStart, newLines, lines }, n) => {
        const span = (start, count) => `${count === 0 ? start - 1 : start},${count}`;
        const hunk = { header: `@@ -${span(oldStart, oldLines)} +${span(newStart, newLines)} @@`, lines };
        const mangled = names.reduce((each, name) => ON_HUNKS[name]?.(each, n + oldStart) ?? each, hunk);
        return [mangled.header, ...mangled.lines, ''].join('\n');
      },
    );
    return `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${hunks.join('')}`;
  });
  return Buffer.from(names.reduce((text, name) => ON_TEXT[name]?.(text) ?? text, sections.join('')));
}
