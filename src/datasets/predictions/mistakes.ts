// Files that are easily given in place of predictions, and what to give instead.
import { BenchError } from '../../model/errors';
import { isRow } from '../../model/json';
import type { Row } from '../../model/task';

export const NOT_PREDICTIONS = 'not-predictions';
export const MALFORMED = 'malformed-prediction';
export const GIVE_PREDICTIONS =
  'Give a patch, a predictions file, or the output folder of an agent, `swebench`, `fb` or Harbor.';

const GIVE_ITS_PATCH =
  "Give the run's predictions file or its patch, such as what `git diff` prints after it.";
const GIVE_ITS_FOLDER = "Give the run's folder, which has the patches and logs.";

type Mistake = readonly [what: string, remedy: string, matches: (row: Row) => boolean];

const has = (row: Row, ...fields: string[]): boolean => fields.every((field) => field in row);
const trajectory = (agent: string, matches: Mistake[2], remedy = GIVE_ITS_PATCH): Mistake => [
  `a trajectory of ${agent}, which records no final patch`,
  remedy,
  matches,
];

const MISTAKES: readonly Mistake[] = [
  [
    'a dataset of tasks, not predictions',
    `Name it as the source of the task. ${GIVE_PREDICTIONS}`,
    isTaskRow,
  ],
  trajectory(
    'Harbor (ATIF)',
    (row) => String(row.schema_version).startsWith('ATIF-'),
    "Give the trial's folder, or the patch.",
  ),
  trajectory(
    'OpenHands',
    (row) =>
      has(row, 'source', 'action') || has(row, 'source', 'observation') || /Event$/.test(String(row.kind)),
    "Give the run's output.jsonl, or the patch.",
  ),
  trajectory(
    'Gemini CLI',
    (row) => has(row, 'sessionId', 'projectHash') || (row.type === 'init' && has(row, 'session_id')),
  ),
  trajectory(
    'Claude Code',
    (row) => has(row, 'type', 'sessionId') || has(row, 'leafUuid') || row.subtype === 'init',
  ),
  trajectory('Codex', (row) => /^(session_meta|thread\.started|item\.completed)$/.test(String(row.type))),
  [
    "a list of an agent's messages, which records no final patch",
    GIVE_ITS_PATCH,
    (row) => has(row, 'role', 'content'),
  ],
  ["a run's summary, which has no patches", GIVE_ITS_FOLDER, (row) => has(row, 'resolved_ids')],
  [
    'a report on a patch, without the patch',
    GIVE_ITS_FOLDER,
    (row) => has(row, 'patch_successfully_applied'),
  ],
];

export function isTaskRow(row: Row): boolean {
  return ['problem_statement', 'FAIL_TO_PASS', 'test_patch'].some((field) => field in row);
}

/** Says what a file is, from a value in it that is not a prediction. Undefined when that tells nothing. */
export function mistakeIn(value: unknown, name: string): BenchError | undefined {
  const found = isRow(value) && MISTAKES.find(([, , matches]) => matches(value));
  return found ? notPredictions(`${name} is ${found[0]}.`, found[1]) : undefined;
}

export function notPredictions(
  message: string,
  remedy = GIVE_PREDICTIONS,
  details?: readonly string[],
): BenchError {
  return new BenchError(NOT_PREDICTIONS, message, { remedy, details });
}
