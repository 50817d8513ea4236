import { hostname } from 'node:os';
import { codeOf } from '../../model/errors';

/**
 * A container inherits its image's labels, and a snapshot its container's. So containers and images name
 * their store under different labels, and ours set every label that applies, if only to nothing.
 */
export const LABEL = {
  containerStore: 'benchside.store',
  imageStore: 'benchside.image-store',
  attempt: 'benchside.attempt',
  /** The process that a scratch sandbox belongs to, as `PID@HOST`. */
  owner: 'benchside.owner',
  /** The user that commands run as. The entrypoint keeps the image's. */
  user: 'benchside.user',
} as const;

export type Labels = Readonly<Record<string, string | undefined>>;

/** Under `localhost`, no engine takes these for a registry's names. */
export const BUILD_REPOSITORY = 'localhost/benchside-build';
export const SNAPSHOT_REPOSITORY = 'localhost/benchside-snapshot';

/** Windows and its Linux subsystem share a host name and an engine, but not process ids. */
const thisHost = (): string => `${hostname()}/${process.platform}`;

export function keeperLabels(attempt: string | undefined): Record<string, string> {
  return { [LABEL.attempt]: attempt ?? '', [LABEL.owner]: attempt ? '' : `${process.pid}@${thisHost()}` };
}

/** Whether this is scratch whose process has ended. Of another host's processes we cannot tell. */
export function isOrphan(labels: Labels): boolean {
  const [, pid, host] = /^(\d+)@(.*)$/.exec(labels[LABEL.owner] ?? '') ?? [];
  if (host !== thisHost()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
