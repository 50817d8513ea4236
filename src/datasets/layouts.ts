// What can be told of task folders from the names of their files, before a benchmark has read them.

export interface Layout {
  /** The file that makes a folder a task. */
  readonly marker: string;
  /** The other files that can bear on a task's id, repository or image. */
  readonly naming?: readonly string[];
  /** For files that a listing can do without, but that would be refused if they were empty. */
  readonly standIns?: Readonly<Record<string, string>>;
}

export const LAYOUTS: readonly Layout[] = [
  {
    marker: 'task.toml',
    naming: ['environment/docker-compose.yaml'],
    standIns: { 'tests/docker-compose.yaml': 'services: {main: {image: verifier}}' },
  },
  { marker: 'task.yaml', standIns: { 'tests.json': '{"FAIL_TO_PASS": ["test"], "PASS_TO_PASS": []}' } },
  { marker: 'instance.json' },
];

/** Enough for `dataset/owner__repo/task` with a folder or two above it, without crawling a home folder. */
export const MAX_DEPTH = 4;

/** Folders that are not searched for tasks. */
export const PASSED_OVER = /^(\.|node_modules$|__MACOSX$)/;

export const byName = new Intl.Collator('en', { numeric: true }).compare;
