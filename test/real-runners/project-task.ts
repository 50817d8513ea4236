import { cp, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureImage } from '../rig/images';
import { run } from '../rig/tools';
import { tempFolder, writeTree } from '../support/folders';

export interface Project {
  /** An image with the project's tools. */
  readonly image: string;
  readonly folder: string;
  /** The files that become hidden tests. */
  readonly hidden: RegExp;
  /** Left out for a task whose ids and files alone tell its runner. */
  readonly command?: string;
  readonly ids: readonly string[];
  readonly passToPass?: readonly string[];
  /** The files that gold writes. */
  readonly gold?: Readonly<Record<string, string>>;
  /** Shell lines that the task runs before its tests. */
  readonly setUp?: string;
}

/** A dataset of one SWE-bench task, whose repository is the project without its hidden tests. */
export async function projectTask({
  image: tools,
  folder,
  hidden,
  command = '',
  ids,
  passToPass = [],
  gold = {},
  setUp = '',
}: Project): Promise<string> {
  const cwd = tempFolder({ '.gitignore': 'target/\nbuild/\n.gradle/\nnode_modules/\nCargo.lock\n' });
  await cp(folder, cwd, { recursive: true });
  const date = '2024-01-01T00:00:00Z';
  const env = { PATH: process.env.PATH, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const git = (...args: string[]) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd, env });
  const tests = (await readdir(cwd, { recursive: true })).filter((path) => hidden.test(path));
  await git('init', '-q', '--template=');
  await git('add', '--', '.', ...tests.map((path) => `:!${path}`));
  await git('commit', '-qm', 'Open the shop');
  await git('add', '.');
  const testPatch = await git('diff', '--cached');
  await git('reset', '-q', '--hard');
  writeTree(cwd, gold);
  await git('add', '.');
  const patch = await git('diff', '--cached');
  await git('reset', '-q', '--hard');
  const commit = (await git('rev-parse', 'HEAD')).trim();

  const image = `${tools}-shop:${commit.slice(0, 12)}`;
  await ensureImage(image, async (context) => {
    await cp(cwd, join(context, 'testbed'), { recursive: true });
    return `FROM ${tools}\nCOPY testbed /testbed\nWORKDIR /testbed\n`;
  });
  const row = {
    instance_id: 'acme__shop-1',
    repo: 'acme/shop',
    base_commit: commit,
    problem_statement: 'Totals are one too high\n',
    patch,
    test_patch: testPatch,
    FAIL_TO_PASS: ids,
    PASS_TO_PASS: passToPass,
    image,
    eval_script: `cd /testbed\n${setUp}\n: '>>>>> Start Test Output'\n${command}\n: '>>>>> End Test Output'\n`,
    log_parser: 'parse_log_shop',
  };
  return join(tempFolder({ 'shop.jsonl': `${JSON.stringify(row)}\n` }), 'shop.jsonl');
}
