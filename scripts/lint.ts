import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { askToSetUp, ensurePrograms } from '../test/rig/machine';
import { capture, CHECKOUT, condaPackage, findProgram } from '../test/rig/tools';

/** The path of ruff, once it and shellcheck are installed. */
export async function ensureLinters(): Promise<string> {
  const [ruff] = await Promise.all([findProgram('ruff') ?? fetchRuff(), ensurePrograms('shellcheck')]);
  return ruff;
}

async function fetchRuff(): Promise<string> {
  if (!findProgram('micromamba')) {
    throw new Error('Install ruff (`pipx install ruff`), or micromamba, which is then used to fetch it.');
  }
  await askToSetUp('download ruff from conda-forge');
  return join(await condaPackage('ruff=0.16'), 'ruff');
}

/** Fixtures are left out: many of them are broken on purpose. */
export function filesIn(folders: string[], suffix: string): string[] {
  return folders
    .flatMap((folder) =>
      readdirSync(join(CHECKOUT, folder), { recursive: true, encoding: 'utf8' }).map((path) =>
        join(folder, path),
      ),
    )
    .filter((path) => path.endsWith(suffix) && !/[\\/]fixtures[\\/]/.test(path))
    .sort();
}

/** Runs every check, and returns how many failed. */
export async function lint(ruff: string): Promise<number> {
  const tool = (path: string, ...args: string[]) => [process.execPath, join('node_modules', path), ...args];
  const folders = ['src', 'media', 'test'];
  const checks = {
    eslint: tool('eslint/bin/eslint.js', '--max-warnings=0', '.'),
    prettier: tool('prettier/bin/prettier.cjs', '--check', '.'),
    tsc: tool('typescript/bin/tsc'),
    'tsc (webview-ui)': tool('typescript/bin/tsc', '-p', 'webview-ui'),
    shellcheck: ['shellcheck', '.ci/run', ...filesIn(folders, '.sh')],
    ruff: [ruff, 'check', '--no-cache', '--exclude=fixtures', ...folders],
  };
  const passed = await Promise.all(
    Object.entries(checks).map(async ([name, [command, ...args]]) => {
      const { status, stdout, stderr } = await capture(command, args, { cwd: CHECKOUT });
      console.log(status === 0 ? `  ✔ ${name}` : `  ✘ ${name}\n${stdout}${stderr}`);
      return status === 0;
    }),
  );
  return passed.filter((ok) => !ok).length;
}
