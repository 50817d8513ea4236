import writeFileAtomic from 'write-file-atomic';
import type { Attempt } from './attempt';

/** The title of the terminal profile in package.json. */
const TERMINAL_PROFILE = 'Benchside';

/** Kept beside the mirror, where the container cannot write. */
export function writeWorkspaceFile(attempt: Attempt): Promise<void> {
  const workspace = {
    folders: [{ path: attempt.record.mirrorName }],
    settings: {
      'terminal.integrated.defaultProfile.linux': TERMINAL_PROFILE,
      'terminal.integrated.defaultProfile.osx': TERMINAL_PROFILE,
      'terminal.integrated.defaultProfile.windows': TERMINAL_PROFILE,
      // Every run saves for itself. The editor would also ask where to save a read-only hidden test.
      'testing.saveBeforeTest': false,
      // Each of these would let the task's files run on the host.
      'git.autoRepositoryDetection': false,
      'git.detectSubmodules': false,
      'task.autoDetect': 'off',
      'python.testing.pytestEnabled': false,
      'python.testing.unittestEnabled': false,
      'python.testing.autoTestDiscoverOnSaveEnabled': false,
      'jest.enable': false,
      'java.import.gradle.enabled': false,
      'java.import.maven.enabled': false,
      'rust-analyzer.cargo.buildScripts.enable': false,
      'rust-analyzer.procMacro.enable': false,
      'rust-analyzer.checkOnSave': false,
    },
  };
  return writeFileAtomic(attempt.paths.workspaceFile, `${JSON.stringify(workspace, undefined, 2)}\n`);
}
