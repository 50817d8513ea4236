import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHECKOUT, run } from '../rig/tools';
import { tempFolder } from '../support/folders';
import { shippedFiles } from './shipped';

/** A user's shell has none of the variables that `npm test` sets. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'))),
  PATH: process.env.PATH.replaceAll(join(CHECKOUT, 'node_modules', '.bin'), tempFolder()),
  BENCHSIDE_HOME: tempFolder(),
};

const npm = (cwd, ...args) => run('npm', [...args, '--prefer-offline', '--no-audit'], { cwd, env });

/** The working tree as a new repository, so that uncommitted changes are tested too. */
async function freshRepository() {
  const folder = tempFolder();
  const listed = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
  });
  for (const path of listed.split('\0').filter((path) => path && existsSync(join(CHECKOUT, path)))) {
    cpSync(join(CHECKOUT, path), join(folder, path));
  }
  const git = (...args) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], { cwd: folder });
  await git('init');
  await git('add', '--force', '.');
  await git('commit', '--no-gpg-sign', '--no-verify', '-m', 'Copy');
  return folder;
}

async function assertWorks(command, installed) {
  const { tasks, rejected } = JSON.parse(
    await run(command, ['tasks', 'sample', '--json'], { cwd: tempFolder(), env }),
  );
  assert.equal(tasks.length, 1);
  assert.deepEqual(rejected, []);
  assert.deepEqual(shippedFiles(installed), shippedFiles());
  assert.deepEqual(readdirSync(installed).sort(), ['LICENSE', 'README.md', 'dist', 'media', 'package.json']);
}

describe('the command, outside the checkout', function () {
  this.timeout(5 * 60_000);

  it('installs globally from `npm pack` of a fresh clone, and lists the sample', async () => {
    const [clone, prefix] = [await freshRepository(), tempFolder()];
    await npm(clone, 'pack');
    const tarball = readdirSync(clone).find((name) => name.endsWith('.tgz'));
    await npm(prefix, 'install', '--global', '--prefix', prefix, join(clone, tarball));
    await assertWorks(join(prefix, 'bin/benchside'), join(prefix, 'lib/node_modules/benchside'));
  });

  it('installs into a project from a git URL, and lists the sample', async () => {
    const project = tempFolder({ 'package.json': '{}' });
    await npm(project, 'install', `git+${pathToFileURL(await freshRepository())}`);
    await assertWorks(join(project, 'node_modules/.bin/benchside'), join(project, 'node_modules/benchside'));
  });
});
