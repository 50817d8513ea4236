// Installs the locked dependencies unless they are in place. Plain Node, since it runs before all of them.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

const isInstalled = ([folder, { version, optional }]) =>
  existsSync(`${folder}/package.json`) ? readJson(`${folder}/package.json`).version === version : optional;

const locked = Object.entries(readJson('package-lock.json').packages).filter(([folder]) => folder);

if (!locked.every(isInstalled)) {
  // The dependencies' scripts only compile native add-ons, which the bundle leaves out.
  const args = [
    'install',
    '--no-save',
    '--ignore-scripts',
    '--include=dev',
    '--no-audit',
    '--loglevel=error',
  ];
  // Some development tools declare Node 22 and run on 20, which would fill the screen with warnings.
  args.push('--loglevel=error');
  // An outer `npm install --global` or `npm pack --dry-run` hands its flags down.
  args.push('--global=false', '--location=project', '--dry-run=false');
  const { status } = spawnSync(`npm ${args.join(' ')}`, { shell: true, stdio: ['ignore', 2, 2] });
  process.exitCode = status ?? 1;
}
