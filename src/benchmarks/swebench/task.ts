import { z } from 'zod';
import { BenchError } from '../../model/errors';
import { parseJson } from '../../model/json';
import type { ImageSource, Obstacle, Row, Task, TaskOrigin } from '../../model/task';
import { optionalText, readColumns } from '../columns';
import { classicObstacle, lackedColumns } from './classic';
import { PARSERS } from './parsers/names';

export const NAME = 'swebench';
export const ROOT = '/testbed';

export interface SweSpec {
  /** Empty in a row that holds only what grading needs. */
  readonly baseCommit: string;
  readonly gold: string;
  readonly testPatch: string;
  /** Test ids, as the log parser names them. */
  readonly failToPass: readonly string[];
  readonly passToPass: readonly string[];
  /** As published. It holds the hidden tests. Absent only from an unscorable task. */
  readonly evalScript?: string;
  readonly logParser?: string;
  readonly evalType: 'pass_and_fail' | 'fail_only';
}

export type SweTask = Task<SweSpec>;

/** Any two of these mark a row, so that one which has lost a column is still known to be ours. */
const MARKS = ['FAIL_TO_PASS', 'PASS_TO_PASS', 'base_commit', 'test_patch', 'eval_script', 'log_parser'];

const testIds = z.preprocess(
  (ids) => (typeof ids === 'string' ? parseJson(ids) : ids),
  z.array(z.string(), 'Expected a list of test ids, or such a list as a JSON string'),
);

const gradingColumns = z.object({
  instance_id: z.string().min(1),
  repo: optionalText,
  base_commit: optionalText,
  problem_statement: optionalText,
  patch: optionalText,
  test_patch: optionalText,
  FAIL_TO_PASS: testIds,
  PASS_TO_PASS: testIds,
  image: optionalText,
  eval_script: optionalText,
  log_parser: optionalText,
  eval_type: z.preprocess((type) => type || 'pass_and_fail', z.enum(['pass_and_fail', 'fail_only'])),
});
const columns = gradingColumns.extend({
  repo: z.string(),
  base_commit: z.string().min(1),
  problem_statement: z.string(),
});

export function readRow(row: Row): SweTask | undefined {
  return isOurs(row) ? toTask(row, { row }) : undefined;
}

/** FeatureBench has most of the same columns, but a level in its ids, settings, and an image of its own. */
function isOurs(row: Row): boolean {
  if (/\.lv[12]$/.test(String(row.instance_id)) || 'repo_settings' in row) return false;
  if ('image_name' in row && !('eval_script' in row)) return false;
  return MARKS.filter((column) => column in row).length >= 2;
}

/** `fallback` is the image of a row that names none. */
export function toTask(row: Row, origin: TaskOrigin, fallback?: ImageSource): SweTask {
  const isForGrading = Boolean(row.log_parser) && !row.eval_script && !row.image;
  const data = readColumns(row, isForGrading ? gradingColumns : columns, malformed);
  const id = data.instance_id;
  const lacked = 'row' in origin ? lackedColumns(row) : [];
  const unscorable = parserObstacle(id, data.log_parser) ?? classicObstacle(id, data.repo, lacked);
  return {
    id,
    benchmark: NAME,
    repo: data.repo,
    statement: data.problem_statement,
    environment: {
      image: data.image ? { kind: 'registry', name: data.image } : (fallback ?? publishedImage(id)),
      user: 'root',
      workdir: ROOT,
      network: 'public',
    },
    origin,
    ...(unscorable && { unscorable }),
    spec: {
      baseCommit: data.base_commit,
      gold: data.patch,
      testPatch: data.test_patch,
      failToPass: data.FAIL_TO_PASS,
      passToPass: data.PASS_TO_PASS,
      evalScript: data.eval_script || undefined,
      logParser: data.log_parser || undefined,
      evalType: data.eval_type,
    },
  };
}

function publishedImage(id: string): ImageSource {
  const name = `swebench/sweb.eval.x86_64.${id.toLowerCase().replaceAll('__', '_1776_')}:latest`;
  return { kind: 'registry', name };
}

function parserObstacle(id: string, parser: string): Obstacle | undefined {
  if (!parser || PARSERS.has(parser)) return undefined;
  return {
    code: 'unsupported-parser',
    message: `${id} cannot be scored here: its log parser, ${parser}, is not supported. Only the Python ones are.`,
    remedy: 'Work on it as usual, then export the attempt as a prediction for the official swebench harness.',
  };
}

const MOST_PROBLEMS = 5;

export function malformed(task: string, problems: readonly string[]): BenchError {
  const message = `The SWE-bench task ${task} is malformed: ${problems.slice(0, MOST_PROBLEMS).join('; ')}.`;
  return new BenchError('malformed-task', message, {
    remedy: 'Correct the task, or get it again from its source.',
  });
}
