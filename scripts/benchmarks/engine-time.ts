import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dockerAt } from '../../test/rig/images';

const TICKS_IN_SECOND = 100;

/** Seconds of processor time so far. */
export interface Usage {
  /** This process, and the Git commands that it has run. */
  readonly host: number;
  /** The engine's daemons. */
  readonly engine: number;
  /** The container's supervisor, and all that runs or has run there. */
  readonly container: number;
}

/** Reads `/proc`, so it needs Docker on this Linux machine. */
export async function usageMeter(containerId: string): Promise<() => Usage> {
  const { State } = await dockerAt().getContainer(containerId).inspect();
  const supervisor = statOf(State.Pid)?.parent ?? 0;
  if (!statOf(supervisor)?.name.startsWith('containerd-shim'))
    throw new Error("The engine's processor time can be read only where Docker runs on this Linux machine.");
  const daemons = processes().filter(
    ({ pid, name }) => /^(dockerd|containerd)$/.test(name) && networkOf(pid) === networkOf(supervisor),
  );
  return () => {
    const all = processes();
    const own = (pid: number) => all.find((each) => each.pid === pid)!.seconds;
    const family = (pid: number): number =>
      all.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + family(child.pid), own(pid));
    const engine = daemons.reduce((sum, { pid }) => sum + own(pid), 0);
    return { host: own(process.pid), engine, container: family(supervisor) };
  };
}

function processes() {
  return readdirSync('/proc').flatMap((name) => statOf(Number(name)) ?? []);
}

/** `seconds` includes the children that have ended. */
function statOf(pid: number) {
  try {
    const [, name, rest] = /\((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))!;
    const fields = rest.split(' ').map(Number);
    const ticks = fields.slice(11, 15).reduce((sum, each) => sum + each);
    return { pid, name, parent: fields[1], seconds: ticks / TICKS_IN_SECOND };
  } catch {
    return undefined;
  }
}

/** Tells two engines apart. Only root may, so for anyone else all engines count. */
function networkOf(pid: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/ns/net`);
  } catch {
    return undefined;
  }
}
