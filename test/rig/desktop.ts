import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram } from './tools';

const MAC_LAUNCHER = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

/** Where the application lies, seen from its launcher's folder: on Linux, on Windows and on macOS. */
const APPLICATIONS = ['../code', '../Code.exe', '../../../MacOS/Code', '../../../MacOS/Electron'];

const hasDisplay =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** The command that opens desktop VS Code or a fork of it. */
export function findDesktopLauncher(): string | undefined {
  if (!hasDisplay) return undefined;
  return (
    findProgram('code') ??
    [MAC_LAUNCHER].find(existsSync) ??
    findProgram('code-insiders', 'codium', 'cursor', 'windsurf')
  );
}

/** Desktop VS Code itself: its launcher returns at once, so tests cannot run through that. */
export function findDesktopApplication(): string | undefined {
  const launcher = findDesktopLauncher();
  return launcher && APPLICATIONS.map((path) => join(dirname(realpathSync(launcher)), path)).find(existsSync);
}
