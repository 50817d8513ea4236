import { readFile } from 'node:fs/promises';
import { Agent } from 'node:http';
import { Agent as TlsAgent } from 'node:https';
import { join } from 'node:path';
import Docker from 'dockerode';
import { BenchError, codeOf, messageOf } from '../../model/errors';
import type { EngineInfo } from '../sandbox';
import { chosenEndpoint, type Endpoint, type Machine, usualEndpoints } from './endpoints';
import { engineMessage } from './failures';
import { SshAgent } from './ssh';

export interface Connection {
  readonly docker: Docker;
  readonly info: EngineInfo;
  readonly machine: Machine;
  /** The engine's own host name, and the folder there that holds its images. */
  readonly storage: { readonly hostname: string; readonly folder: string };
}

interface SystemInfo {
  readonly Name: string;
  readonly DockerRootDir: string;
  readonly NCPU: number;
  readonly MemTotal: number;
}

/** Docker Desktop wakes its virtual machine on the first request. */
const ANSWER_TIMEOUT_MS = 30_000;

const REASONS: Record<string, string> = {
  ENOENT: 'no such socket',
  ECONNREFUSED: 'nothing is listening',
  EACCES: 'permission denied; your user may need to join the "docker" group',
  ABORT_ERR: `no answer in ${ANSWER_TIMEOUT_MS / 1000} s`,
};

export async function findEngine(machine: Machine, setting?: string): Promise<Connection> {
  const chosen = await chosenEndpoint(machine, setting).catch((error: unknown) => {
    throw noEngine([messageOf(error)], 'Choose a context that exists with `docker context use`.');
  });
  const remedy = chosen
    ? `Start that engine, or change ${chosen.source}.`
    : 'Start Docker, or Podman with its API socket (`podman system service`), or set DOCKER_HOST.';
  return firstToAnswer(chosen ? [chosen] : usualEndpoints(machine), machine, remedy);
}

export async function firstToAnswer(
  endpoints: readonly Endpoint[],
  machine: Machine,
  remedy: string,
): Promise<Connection> {
  const failures: string[] = [];
  for (const endpoint of endpoints) {
    try {
      return await connect(endpoint, machine);
    } catch (error) {
      const reason = REASONS[codeOf(error) ?? ''] ?? engineMessage(error);
      failures.push(`${endpoint.url} (${endpoint.source}): ${reason}`);
    }
  }
  throw noEngine(failures, remedy);
}

function noEngine(details: readonly string[], remedy: string): BenchError {
  return new BenchError('no-engine', 'No container engine answered.', { details, remedy });
}

async function connect(endpoint: Endpoint, machine: Machine): Promise<Connection> {
  // dockerode fills in whatever is left out from this process's own DOCKER_* variables.
  const blank = { host: undefined, port: undefined, ca: undefined, cert: undefined, key: undefined };
  const options = { ...blank, timeout: undefined, protocol: 'http', ...(await transport(endpoint, machine)) };
  const docker = new Docker(options as Docker.DockerOptions);
  const ask = <T>(path: string): Promise<T> => get(docker, path, AbortSignal.timeout(ANSWER_TIMEOUT_MS));
  const [version, system] = await Promise.all([
    ask<Partial<Docker.DockerVersion>>('/version'),
    ask<SystemInfo>('/info'),
  ]);
  if (!version.Version) throw new Error('what answered is not a container engine');
  if (version.Os !== 'linux') throw new Error(`it runs ${version.Os} containers; switch it to Linux ones`);
  const info = {
    product: version.Components?.some(({ Name }) => Name.includes('Podman')) ? 'Podman' : 'Docker',
    version: version.Version,
    endpoint: endpoint.url,
    platform: `linux/${version.Arch}`,
    cpus: system.NCPU,
    memoryMb: Math.floor(system.MemTotal / 2 ** 20),
  };
  return { docker, info, machine, storage: { hostname: system.Name, folder: system.DockerRootDir } };
}

/** For requests that dockerode offers with no way to cancel, or with no credentials. */
export function get<T>(
  docker: Docker,
  path: string,
  abortSignal: AbortSignal,
  authconfig?: object,
): Promise<T> {
  const request = { path, method: 'GET', abortSignal, authconfig, statusCodes: { 200: true } };
  return new Promise((resolve, reject) =>
    docker.modem.dial(request, (error, answer) => (error ? reject(error) : resolve(answer as T))),
  );
}

/** Each has an agent of its own, since the global one keeps connections that an engine restart breaks. */
async function transport({ url, tls }: Endpoint, machine: Machine): Promise<object> {
  const socketPath = /^(?:unix|npipe):\/\/(.+)/.exec(url)?.[1] ?? (url.startsWith('/') ? url : undefined);
  if (socketPath) return { socketPath, agent: new Agent() };
  const address = new URL(url.includes('://') ? url : `tcp://${url}`);
  const { protocol, hostname: host, port } = address;
  if (protocol === 'ssh:') return { host: 'docker', agent: new SshAgent(address, machine.env) };
  if (!['tcp:', 'http:', 'https:'].includes(protocol) || !host) {
    throw new Error('expected unix://PATH, npipe://PATH, tcp://HOST:PORT or ssh://HOST');
  }
  if (!tls && protocol !== 'https:')
    return { host: `http://${host}`, port: port || 2375, agent: new Agent() };
  const [ca, cert, key] = await Promise.all(
    ['ca.pem', 'cert.pem', 'key.pem'].map(async (name) => tls && readIfPresent(join(tls.folder, name))),
  );
  const agent = new TlsAgent({ ca, cert, key, rejectUnauthorized: tls?.verify ?? true });
  return { protocol: 'https', host: `https://${host}`, port: port || 2376, ca, cert, key, agent };
}

async function readIfPresent(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    // Without its code, which would be read as trouble with the socket.
    throw new Error(messageOf(error), { cause: error });
  }
}
