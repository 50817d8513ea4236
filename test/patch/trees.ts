import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { decodeName } from '../../src/patch/names';
import { sectionsOf } from '../../src/patch/sections';
import { tempFolder } from '../support/folders';

const MODES = { file: '100644', executable: '100755', link: '120000' };

export const entry = (content, kind = 'file') => ({ kind, content: Buffer.from(content) });

/** Files by path, each an entry or just its content. */
export const tree = (files) =>
  new Map(Object.entries(files).map(([path, file]) => [path, file.kind ? file : entry(file)]));

let repository;

export function git(args, input?) {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  if (!repository) execFileSync('git', ['init', '-q', (repository = tempFolder())], { env });
  return execFileSync('git', ['-c', 'core.protectNTFS=false', ...args], {
    cwd: repository,
    input,
    env,
    stdio: 'pipe',
  });
}

/** The patch that Git itself writes between two trees. */
export function gitDiff(before, after, flags = []) {
  const [from, to] = [before, after].map((files) => {
    const lines = [...files].map(([path, { kind, content }]) => {
      const blob = git(['hash-object', '-w', '--stdin'], content).toString().trim();
      return `${MODES[kind]} ${blob}\t${path}\0`;
    });
    git(['read-tree', '--empty']);
    git(['update-index', '-z', '--index-info'], lines.join(''));
    return git(['write-tree']).toString().trim();
  });
  return git(['diff', '--binary', ...flags, from, to]);
}

/** The path that `git apply` reports for each file of a patch. */
export function numstatPaths(patch) {
  const listing = git(['apply', '--numstat', '-z'], patch).toString();
  return [...listing.matchAll(/[-\d]+\t[-\d]+\t([^\0]+)\0/g)].map(([, path]) => path);
}

/** What the parser reads from each header. A path is absent on the side where the file does not exist. */
export function changedFiles(patch) {
  return sectionsOf(patch).map((section) => ({
    ...(section.old.name && { oldPath: decodeName(section.old.name) }),
    ...(section.new.name && { newPath: decodeName(section.new.name) }),
    binary: section.binary !== undefined,
  }));
}
