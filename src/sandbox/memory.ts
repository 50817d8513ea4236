import { ROOT_USER, type Sandbox } from './sandbox';

/** In cgroup v2 and v1. A container sees its own group at the top of each hierarchy. */
const COUNTERS = ['/sys/fs/cgroup/memory.events', '/sys/fs/cgroup/memory/memory.oom_control'];

/** Whether the kernel has killed a process of this sandbox for want of memory. False where that cannot be told. */
export async function ranOutOfMemory(sandbox: Sandbox, signal: AbortSignal): Promise<boolean> {
  try {
    // One of the files is always absent, so the exit status says nothing.
    const { stdout } = await sandbox.exec(['cat', ...COUNTERS], { user: ROOT_USER, cwd: '/', signal });
    return /^oom_kill [1-9]/m.test(stdout.toString());
  } catch {
    signal.throwIfAborted();
    return false;
  }
}
