interface Wording {
  readonly cause: string;
  /** Absent when there is nothing to repair, or no safe way. */
  readonly repair?: string;
}

/** Each name, after `patch-`, is the code of a warning. */
const WORDING = {
  encoding: {
    cause: 'The patch is UTF-16 or starts with a byte order mark, which Git does not read.',
    repair: 'converted it to plain UTF-8',
  },
  cr: { cause: 'The lines of the patch end in CR alone.', repair: 'replaced CR line ends' },
  escaped: {
    cause: 'The patch is one line with `\\n` for its line ends, as in a JSON string.',
    repair: 'decoded its JSON escapes',
  },
  coloured: { cause: "The patch holds a terminal's colour codes.", repair: 'removed colour codes' },
  indented: { cause: 'The diff is indented, so Git does not see it.', repair: 'removed its indentation' },
  'run-together': {
    cause: 'A header is joined to the end of the line before it.',
    repair: 'gave headers their own lines',
  },
  crlf: { cause: 'The patch has CRLF line ends.', repair: 'removed CRLF line ends' },
  lf: {
    cause: 'The file has CRLF line ends, and the patch has LF.',
    repair: 'gave new lines the CRLF ends of their file',
  },
  'no-final-newline': {
    cause: 'The patch has no final newline, so Git calls it corrupt.',
    repair: 'added the final newline',
  },
  'leading-blank-line': {
    cause: 'The patch starts with a blank line. Git passes over it; other tools may not.',
  },
  fenced: { cause: 'The patch is in a Markdown fence. Git passes over it only between whole files.' },
  interrupted: {
    cause:
      'Other text, such as a fence, comes between the hunks of a file, so Git finds no file for the next.',
    repair: 'removed text between hunks',
  },
  envelope: {
    cause: "The patch is in the `*** Begin Patch` format of Codex's apply_patch, which Git does not read.",
    repair: 'converted it from the `*** Begin Patch` format',
  },
  'context-diff': { cause: 'The patch is a context diff (`diff -c`). Git reads only unified diffs.' },
  'incomplete-header': {
    cause: "A file's header lacks its `---` and `+++` lines, or the mode of a new or deleted file.",
    repair: 'completed file headers',
  },
  'no-prefix': {
    cause: 'A path lacks its `a/` or `b/` prefix, so Git drops its first folder instead.',
    repair: 'added the a/ and b/ prefixes',
  },
  'padded-path': {
    cause: 'A path is followed by spaces, which Git takes as part of it.',
    repair: 'removed spaces after paths',
  },
  'absolute-path': {
    cause: "A path starts at the container's root, not the repository's.",
    repair: 'made paths relative to the repository',
  },
  'binary-stub': {
    cause: 'The patch says that a binary file differs, but holds no data: it was made without `--binary`.',
  },
  'bare-hunk': { cause: 'A hunk has no `@@` header with line numbers.', repair: 'numbered hunks' },
  miscounted: { cause: "A hunk's header miscounts its lines.", repair: 'recounted hunks' },
  torn: { cause: 'Other text breaks into a hunk, and more changes follow it.' },
  'ends-early': {
    cause: 'The patch ends before its last hunk does: it was trimmed or cut off, or the header miscounts.',
    repair: 'recounted hunks',
  },
  trimmed: {
    cause: 'The blank context lines at the end of the patch were trimmed away, so Git calls it corrupt.',
    repair: 'restored the blank lines trimmed from its end',
  },
  'unmarked-context': {
    cause: 'Context lines have lost their leading space.',
    repair: 'restored the leading space of context lines',
  },
  whitespace: {
    cause: 'The lines of the hunk differ from those of the file in whitespace.',
    repair: 'ignored differences in whitespace',
  },
  'end-of-file': {
    cause: 'The hunk and the file disagree on whether the file ends with a newline.',
    repair: "ignored a difference in a file's final newline",
  },
  fuzz: { cause: 'Some of its context is not in the file.', repair: 'ignored context that differs' },
  unanchored: {
    cause: 'Git ties a hunk at line 1 to the start of the file, and one with no context after it to the end.',
    repair: 'placed hunks by their context alone',
  },
  overlap: { cause: 'The hunk shares context lines with another.', repair: 'joined hunks that overlap' },
} satisfies Record<string, Wording>;

/** Something that is wrong with a patch, apart from what it means to change. */
export type Fault = keyof typeof WORDING;

export function causeOf(fault: Fault): string {
  return WORDING[fault].cause;
}

/** Each once, from the outside of the patch inwards. */
export function inOrder(faults: Iterable<Fault>): Fault[] {
  const found = new Set(faults);
  return (Object.keys(WORDING) as Fault[]).filter((fault) => found.has(fault));
}

export function repairsOf(faults: Iterable<Fault>): string[] {
  return [...new Set(inOrder(faults).flatMap((fault) => (WORDING[fault] as Wording).repair ?? []))];
}
