import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';

const PIPS = [
  ['python3', '-m', 'pip'],
  ['python', '-m', 'pip'],
  ['py', '-3', '-m', 'pip'],
  ['pip3'],
  ['pip'],
];

export interface PipResult {
  readonly succeeded: boolean;
  readonly stderr: string;
}

/**
 * Downloads the wheel of this name into `folder`, whatever platform it is for. The host's pip does it, since only
 * pip knows the user's index, proxy, certificates and credentials. Undefined if the host has none.
 */
export async function pipDownload(
  file: string,
  folder: string,
  signal: AbortSignal,
): Promise<PipResult | undefined> {
  for (const pip of PIPS) {
    if (!(await run([...pip, '--version'], folder, signal)).succeeded) continue;
    return run([...pip, 'download', '--dest', '.', ...selecting(file)], folder, signal);
  }
  return undefined;
}

/** A wheel is named NAME-VERSION-PYTHON-ABI-PLATFORMS.whl. */
function selecting(file: string): string[] {
  const [name, version, python = '', , platforms = ''] = file.replace(/\.whl$/, '').split('-');
  return [
    ...['--no-deps', '--only-binary=:all:', '--no-input', '--retries=1', '--disable-pip-version-check'],
    // The host's own Python has no say: it will never run the wheel.
    ...['--ignore-requires-python', `--python-version=${/^cp(\d+)$/.exec(python)?.[1] ?? 3}`],
    ...platforms.split('.').map((platform) => `--platform=${platform}`),
    `${name}==${version}`,
  ];
}

async function run([program = '', ...args]: string[], cwd: string, signal: AbortSignal): Promise<PipResult> {
  signal.throwIfAborted();
  const child = spawn(program, args, { cwd, signal, stdio: ['ignore', 'ignore', 'pipe'], windowsHide: true });
  try {
    const [stderr] = await Promise.all([text(child.stderr!), once(child, 'close')]);
    return { succeeded: child.exitCode === 0, stderr };
  } catch {
    signal.throwIfAborted();
    return { succeeded: false, stderr: '' };
  }
}
