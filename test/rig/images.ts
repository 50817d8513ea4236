import { spawn } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Docker from 'dockerode';
import { BASE_PACKAGES, busyboxArchive, debianArchive } from './rootfs';

export const BASE_IMAGE = 'benchside-test/base';
export const BUSYBOX_IMAGE = 'benchside-test/busybox';

const DEBIAN = { repo: 'docker.io/library/debian', tag: 'bookworm-slim' };
const DEBIAN_IMAGE = `${DEBIAN.repo}:${DEBIAN.tag}`;
const PUBLISHED_BUSYBOX = 'docker.io/library/busybox:1.36';

/** `host` is a DOCKER_HOST value; without one, the environment's is used. */
export function dockerAt(host?: string): Docker {
  const socketPath = /^(?:unix|npipe):\/\/(.+)/.exec(host ?? '')?.[1];
  return socketPath ? new Docker({ socketPath, host: undefined }) : new Docker();
}

/** Builds an image with no network, unless it is present. `assemble` fills the context and returns the Dockerfile. */
export async function ensureImage(
  name: string,
  assemble: (contextDir: string) => Promise<string>,
  host?: string,
): Promise<void> {
  const docker = dockerAt(host);
  if (!(await isPresent(docker, name))) await build(docker, { t: name, networkmode: 'none' }, assemble);
}

/** Debian 12 with git, Python, pip, venv, pytest, procps and BusyBox. */
export async function ensureBaseImage(host?: string): Promise<void> {
  const docker = dockerAt(host);
  if (await isPresent(docker, BASE_IMAGE)) return;
  if (!(await tryPull(docker, DEBIAN_IMAGE))) return importArchive(docker, BASE_IMAGE, await debianArchive());
  const install = `apt-get update && apt-get install -y --no-install-recommends ${BASE_PACKAGES.join(' ')}`;
  await build(docker, { t: BASE_IMAGE }, async () => `FROM ${DEBIAN_IMAGE}\nRUN ${install}\n`);
}

export async function ensureBusyboxImage(host?: string): Promise<void> {
  const docker = dockerAt(host);
  if (await isPresent(docker, BUSYBOX_IMAGE)) return;
  if (await tryPull(docker, PUBLISHED_BUSYBOX))
    await docker.getImage(PUBLISHED_BUSYBOX).tag({ repo: BUSYBOX_IMAGE });
  else await importArchive(docker, BUSYBOX_IMAGE, await busyboxArchive());
}

/** The image that the sample task builds from. The base image takes its name only where it cannot be had. */
export async function ensureSampleBase(host?: string): Promise<void> {
  const docker = dockerAt(host);
  if ((await isPresent(docker, DEBIAN_IMAGE)) || (await tryPull(docker, DEBIAN_IMAGE))) return;
  await ensureBaseImage(host);
  await docker.getImage(BASE_IMAGE).tag(DEBIAN);
  console.error(
    `This engine reaches no registry, so ${BASE_IMAGE} is now also tagged debian:${DEBIAN.tag} on it`,
  );
}

async function isPresent(docker: Docker, name: string): Promise<boolean> {
  try {
    await docker.getImage(name).inspect();
    return true;
  } catch (error) {
    if ((error as { statusCode?: number }).statusCode === 404) return false;
    throw error;
  }
}

function tryPull(docker: Docker, name: string): Promise<boolean> {
  return follow(docker, docker.pull(name)).then(
    () => true,
    () => false,
  );
}

function importArchive(docker: Docker, repo: string, archive: string): Promise<void> {
  const changes = 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
  return follow(docker, docker.importImage(createReadStream(archive), { repo, changes }));
}

async function build(
  docker: Docker,
  options: Docker.ImageBuildOptions,
  assemble: (contextDir: string) => Promise<string>,
): Promise<void> {
  const context = await mkdtemp(join(tmpdir(), 'benchside-image-'));
  try {
    await writeFile(join(context, 'Dockerfile'), await assemble(context));
    // dockerode would compress the context, which is slow for a whole conda installation.
    const tar = spawn('tar', ['-C', context, '-cf', '-', '.'], { stdio: ['ignore', 'pipe', 'inherit'] });
    await follow(docker, docker.buildImage(tar.stdout, { ...options, forcerm: true })).finally(() =>
      tar.kill(),
    );
  } finally {
    await rm(context, { recursive: true, force: true });
  }
}

/** The engine reports a failed pull, import or build inside a stream that itself ends well. */
async function follow(docker: Docker, request: Promise<NodeJS.ReadableStream>): Promise<void> {
  const stream = await request;
  const events = await new Promise<{ error?: string; stream?: string }[]>((resolve, reject) =>
    docker.modem.followProgress(stream, (error, all) => (error ? reject(error) : resolve(all))),
  );
  const failure = events.find((event) => event.error);
  if (!failure) return;
  const output = events.map((event) => event.stream ?? '').join('');
  throw new Error(`${failure.error}\n${output.slice(-4000)}`.trim());
}
