// Whether steps are recorded. The switch is in the store, which the editor and the command share.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Store } from './store';

const OFF = 'recording-off';

export function isRecordingOn({ home }: Pick<Store, 'home'>): boolean {
  return !existsSync(join(home, OFF));
}

export function setRecording({ home }: Pick<Store, 'home'>, isOn: boolean): Promise<void> {
  return isOn ? rm(join(home, OFF), { force: true }) : writeFile(join(home, OFF), '');
}
