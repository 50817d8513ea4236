// A run of the sample in the form of a Claude Code session log. No agent made it: it is written to end in the flawed patch.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../rig/tools';
import { tempFolder } from '../support/folders';

const ROOT = '/workspace/pantry';
const SAMPLE = join(CHECKOUT, 'media/sample');

const linesOf = (path) =>
  readFileSync(join(SAMPLE, 'task/environment/pantry', path), 'utf8')
    .trimEnd()
    .split('\n');

export const bash = (command, output = '', isError = false) => ({
  name: 'Bash',
  input: { command },
  output,
  isError,
});

export function read(path, start = 1, end = Infinity) {
  const lines = linesOf(path).slice(start - 1, end);
  const input = {
    file_path: `${ROOT}/${path}`,
    ...(end < Infinity && { offset: start, limit: lines.length }),
  };
  return {
    name: 'Read',
    input,
    output: lines.map((line, at) => `${String(start + at).padStart(6)}\t${line}`).join('\n'),
  };
}

/** The flawed patch's changes to a file, a call for each hunk. */
function edits(path) {
  const files = readFileSync(join(SAMPLE, 'flawed.patch'), 'utf8').split(/^diff --git /m);
  const [, ...hunks] = files.find((file) => file.startsWith(`a/${path}`)).split(/^@@.*\n/m);
  const file_path = `${ROOT}/${path}`;
  return hunks.map((hunk) => {
    const [old_string, new_string] = [/^\+.*\n/gm, /^-.*\n/gm].map((other) =>
      hunk.replace(other, '').replace(/^./gm, ''),
    );
    return old_string
      ? {
          name: 'Edit',
          input: { file_path, old_string, new_string },
          output: `The file ${file_path} has been updated.`,
        }
      : {
          name: 'Write',
          input: { file_path, content: new_string },
          output: `File created successfully at: ${file_path}`,
        };
  });
}

/** Of gold's storage.py, step 3 has a hit in `decode_ingredient`, and step 8 reads `encode_ingredient`. */
export function sampleCalls() {
  const hit = (path, line) => `${path}:${line}:${linesOf(path)[line - 1]}`;
  const todos = ['Parse ranges', 'Print ranges', 'Shop for the high end'].map((content) => ({
    content,
    status: 'pending',
  }));
  return [
    { ...read('README.md'), words: 'I will start with what the library is for.' },
    bash('git log --all --oneline --grep=range'),
    bash('grep -rn "Fraction(" pantry', `${hit('pantry/parsing.py', 14)}\n${hit('pantry/storage.py', 15)}`),
    read('pantry/parsing.py'),
    read('pantry/recipe.py'),
    read('pantry/formatting.py'),
    read('pantry/units.py', 16, 19),
    {
      ...read('pantry/storage.py', 9, 11),
      words: 'Saving only calls <b>str</b>, so a range needs nothing more there.',
    },
    { name: 'TodoWrite', input: { todos }, output: 'Todos have been modified successfully.' },
    ...['ranges', 'parsing', 'formatting', 'units'].flatMap((name) => edits(`pantry/${name}.py`)),
    bash(
      'python3 -m pytest -q',
      'Exit code 1\nFAILED tests/test_recipes.py::test_shopping - TypeError\n1 failed, 8 passed in 0.05s',
      true,
    ),
    read('pantry/shopping.py'),
    ...edits('pantry/shopping.py'),
    bash('python3 -m pytest -q', '9 passed in 0.04s'),
    bash('pantry-doctor --all', `${'checked\n'.repeat(5000)}all is well`),
  ];
}

export function sampleTrajectory(calls = sampleCalls()) {
  const records = calls.flatMap(({ name, input, output, isError, words }, index) => {
    const id = `toolu_${index}`;
    const content = [
      ...(words ? [{ type: 'text', text: words }] : []),
      { type: 'tool_use', id, name, input },
    ];
    const result = { type: 'tool_result', tool_use_id: id, content: output, is_error: isError };
    return [
      { type: 'assistant', cwd: ROOT, message: { id: `msg_${index}`, role: 'assistant', content } },
      { type: 'user', cwd: ROOT, message: { role: 'user', content: [result] } },
    ];
  });
  const log = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  return join(tempFolder({ 'session.jsonl': log }), 'session.jsonl');
}
