import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { BenchError, codeOf, messageOf } from '../../model/errors';
import type { Row, Task, TaskOrigin } from '../../model/task';
import { optionalText, readColumns } from '../columns';
import { repoSettings, type Settings, settingsOf } from './settings';

export const NAME = 'featurebench';
export const ROOT = '/testbed';

export interface FeatureSpec {
  readonly level: 1 | 2;
  /** Removes the feature from the complete repository. */
  readonly maskPatch: string;
  /** Level 1: deletes the hidden test. Level 2: makes it import `agent_code`. */
  readonly testPatch: string;
  /** Test files, relative to the root. All are hidden, but only the first is run. */
  readonly failToPass: readonly [string, ...string[]];
  readonly passToPass: readonly string[];
  readonly settings: Settings;
}

export type FeatureTask = Task<FeatureSpec>;

const LEVEL_SUFFIX = /\.lv[12]$/;
const DOCKER_HUB = 'docker.io';

const testFile = z
  .string()
  .min(1)
  .transform((path) => posix.normalize(path.replace(/^\/(testbed\/)?/, '')));

const columns = z
  .object({
    instance_id: z.string().regex(LEVEL_SUFFIX, 'Expected an id that ends in .lv1 or .lv2'),
    repo: z.string(),
    problem_statement: z.string(),
    patch: optionalText,
    test_patch: optionalText,
    FAIL_TO_PASS: z.preprocess(
      (files) => (typeof files === 'string' ? [files] : files),
      z.tuple([testFile], testFile),
    ),
    PASS_TO_PASS: z.array(testFile).nullish(),
    image_name: optionalText,
    instance_image: optionalText,
    repo_settings: repoSettings,
  })
  .refine((row) => `${row.image_name}${row.instance_image}`.trim(), {
    path: ['image_name'],
    message: 'Expected the name of an image',
  });

export function readRow(row: Row): FeatureTask | undefined {
  return isOurs(row) ? toTask(row, { row }) : undefined;
}

/** Reads a folder as FeatureBench's task generator writes it. */
export async function readFolder(folder: string): Promise<FeatureTask | undefined> {
  const json = await readIfPresent(join(folder, 'instance.json'));
  if (json === undefined) return undefined;
  const instance = parseInstance(folder, json);
  if (!isOurs(instance)) return undefined;

  const read = async (name: string): Promise<string> => {
    const text = await readIfPresent(join(folder, name));
    if (text === undefined) throw malformed(folder, [`${name} is missing`]);
    return text;
  };
  const texts = {
    problem_statement: await read('problem_statement.md'),
    test_patch: await read('test_patch.diff'),
    patch: String(instance.instance_id).endsWith('.lv1') ? await read('patch.diff') : '',
  };
  return toTask({ ...instance, ...texts }, { folder });
}

/** SWE-bench has most of the same columns, but neither the suffix nor the settings. */
function isOurs(row: Row): boolean {
  return LEVEL_SUFFIX.test(String(row.instance_id)) || 'repo_settings' in row;
}

function toTask(row: Row, origin: TaskOrigin): FeatureTask {
  const data = readColumns(row, columns, malformed);
  const level = data.instance_id.endsWith('1') ? 1 : 2;
  const settings = settingsOf(data.repo, data.repo_settings);
  const { env, gpus, shmSizeMb } = settings;
  return {
    id: data.instance_id,
    benchmark: NAME,
    repo: data.repo,
    statement: data.problem_statement,
    environment: {
      image: {
        kind: 'registry',
        name: imageName(data.image_name.trim() || `libercoders/${data.instance_image.trim()}`),
      },
      user: 'root',
      workdir: ROOT,
      env: gpus > 0 ? { NVIDIA_DRIVER_CAPABILITIES: 'compute,utility', ...env } : env,
      ...(gpus > 0 && { gpus }),
      ...(shmSizeMb !== undefined && { shmSizeMb }),
      // The answer is public, so the harness lets a solver reach nothing but its model.
      network: 'allowlist',
    },
    origin,
    spec: {
      level,
      maskPatch: data.patch,
      testPatch: data.test_patch,
      failToPass: data.FAIL_TO_PASS,
      passToPass: level === 1 ? (data.PASS_TO_PASS ?? []) : [],
      settings,
    },
  };
}

function imageName(published: string): string {
  const name = published.toLowerCase();
  const [host = ''] = name.split('/');
  if (host !== DOCKER_HUB && (/[.:]/.test(host) || host === 'localhost')) return name;
  const mirror = process.env.FEATUREBENCH_IMAGE_PREFIX?.trim()
    .toLowerCase()
    .replace(/^\/+|\/+$/g, '');
  return `${mirror || DOCKER_HUB}/${host === DOCKER_HUB ? name.slice(host.length + 1) : name}`;
}

function parseInstance(folder: string, json: string): Row {
  try {
    return { ...(JSON.parse(json) as Row) };
  } catch (error) {
    throw malformed(folder, [`instance.json is not JSON: ${messageOf(error)}`]);
  }
}

async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

function malformed(task: string, problems: readonly string[]): BenchError {
  return new BenchError(
    'malformed-task',
    `The FeatureBench task ${task} is malformed: ${problems.join('; ')}.`,
    {
      remedy: 'Correct the task, or get it again from its source.',
    },
  );
}
