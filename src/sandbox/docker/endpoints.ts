import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { codeOf, messageOf } from '../../model/errors';
import { configFolder, readConfig } from './config';

export interface Endpoint {
  /** In the form of `DOCKER_HOST`. */
  readonly url: string;
  /** What led us to it, such as `DOCKER_HOST`. */
  readonly source: string;
  /** The folder holds whichever of `ca.pem`, `cert.pem` and `key.pem` are needed. */
  readonly tls?: { readonly folder: string; readonly verify: boolean };
}

export interface Machine {
  readonly platform: NodeJS.Platform;
  readonly home: string;
  readonly uid: number | undefined;
  readonly env: NodeJS.ProcessEnv;
}

export function thisMachine(env: NodeJS.ProcessEnv): Machine {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ?? homedir();
  return { platform: process.platform, home, uid: process.getuid?.(), env };
}

/** The engine that the user has named, if any. No other may stand in for it. */
export async function chosenEndpoint(machine: Machine, setting?: string): Promise<Endpoint | undefined> {
  const { DOCKER_HOST, DOCKER_CONTEXT } = machine.env;
  if (setting) return { url: setting, source: 'the endpoint setting', ...tlsFromVariables(machine) };
  if (DOCKER_HOST) return { url: DOCKER_HOST, source: 'DOCKER_HOST', ...tlsFromVariables(machine) };
  const folder = configFolder(machine);
  const context = DOCKER_CONTEXT || (await readConfig(folder)).currentContext;
  return context && context !== 'default' ? contextEndpoint(folder, context) : undefined;
}

/** Where engines listen when nobody has said otherwise, in the order to try them. */
export function usualEndpoints({ platform, home, uid, env }: Machine): Endpoint[] {
  if (platform === 'win32') {
    const pipe = (source: string, name: string): Endpoint => ({ source, url: `npipe:////./pipe/${name}` });
    return [
      pipe('Docker', 'docker_engine'),
      pipe('Docker Desktop', 'dockerDesktopLinuxEngine'),
      pipe('Podman machine', 'podman-machine-default'),
    ];
  }
  const socket = (source: string, ...path: string[]): Endpoint => ({
    source,
    url: `unix://${posix.join(...path)}`,
  });
  const runtime = env.XDG_RUNTIME_DIR || `/run/user/${uid}`;
  const system = socket('Docker', '/var/run/docker.sock');
  const colima = (env.COLIMA_HOME ? [env.COLIMA_HOME] : [`${home}/.colima`, `${home}/.config/colima`]).map(
    (folder) => socket('Colima', folder, 'default/docker.sock'),
  );
  if (platform === 'darwin') {
    return [
      system,
      socket('Docker Desktop', home, '.docker/run/docker.sock'),
      ...colima,
      socket('Podman machine', env.TMPDIR || '/tmp', 'podman/podman-machine-default-api.sock'),
      socket('Podman machine', home, '.local/share/containers/podman/machine/podman.sock'),
    ];
  }
  return [
    system,
    socket('Docker Desktop', home, '.docker/desktop/docker.sock'),
    socket('rootless Docker', runtime, 'docker.sock'),
    ...colima,
    socket('rootless Podman', runtime, 'podman/podman.sock'),
    socket('Podman', '/run/podman/podman.sock'),
  ];
}

function tlsFromVariables(machine: Machine): Pick<Endpoint, 'tls'> {
  const { DOCKER_TLS, DOCKER_TLS_VERIFY, DOCKER_CERT_PATH } = machine.env;
  if (!DOCKER_TLS && !DOCKER_TLS_VERIFY) return {};
  return { tls: { folder: DOCKER_CERT_PATH || configFolder(machine), verify: Boolean(DOCKER_TLS_VERIFY) } };
}

const contextSchema = z.object({
  Endpoints: z.object({ docker: z.object({ Host: z.string(), SkipTLSVerify: z.boolean().default(false) }) }),
});

async function contextEndpoint(configFolder: string, name: string): Promise<Endpoint> {
  const source = `Docker context "${name}"`;
  const id = createHash('sha256').update(name).digest('hex');
  const folder = join(configFolder, 'contexts', 'tls', id, 'docker');
  try {
    const text = await readFile(join(configFolder, 'contexts', 'meta', id, 'meta.json'), 'utf8');
    const { Host, SkipTLSVerify } = contextSchema.parse(JSON.parse(text)).Endpoints.docker;
    const secured = SkipTLSVerify || (await stat(folder).then(Boolean, () => false));
    return { url: Host, source, ...(secured && { tls: { folder, verify: !SkipTLSVerify } }) };
  } catch (cause) {
    const reason = codeOf(cause) === 'ENOENT' ? `not found in ${configFolder}` : messageOf(cause);
    throw new Error(`${source}: ${reason}`, { cause });
  }
}
