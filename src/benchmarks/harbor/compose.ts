import { posix } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { readDocument, size, user } from './config';
import type { TaskFolder } from './folder';

/** A bind mount. It is copied in, which also works on a remote engine and leaves the host's files alone. */
export interface Mount {
  /** Relative to the task folder. */
  readonly source: string;
  readonly containerPath: string;
}

/** What a compose file says of the task's one service. */
export interface Service {
  readonly image?: string;
  /** Relative to the task folder. */
  readonly context?: string;
  readonly user?: string;
  readonly workdir?: string;
  readonly shmSizeMb?: number;
  readonly env: Readonly<Record<string, string>>;
  readonly mounts: readonly Mount[];
  /** Keys that could change how the task behaves, and that are not applied. */
  readonly ignored: readonly string[];
}

const HARMLESS_KEYS = ['pull_policy', 'container_name', 'deploy', 'tty', 'stdin_open', 'expose', 'labels'];

/** Older tasks spell out the mounts under /logs, which Harbor now adds itself. */
const LOG_MOUNT = /^\$\{?HOST_\w+_PATH\b/;

const volume = z.union([
  z.string().transform((text) => {
    const [source = '', target] = text.split(/:(?!-)/);
    const isBind = target !== undefined && /^[./~$]/.test(source);
    return { type: isBind ? 'bind' : 'volume', source, target: target ?? source };
  }),
  z.object({ type: z.string(), source: z.string().default(''), target: z.string() }),
]);

const variables = z.union([
  z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]))
    .transform((map) => Object.entries(map)),
  z.array(z.string().transform((entry) => entry.split(/=(.*)/s))),
]);

const service = z.looseObject({
  image: z.string().optional(),
  build: z
    .preprocess(
      (build) => (typeof build === 'string' ? { context: build } : build),
      z.looseObject({
        context: z.string().default('.'),
        dockerfile: z.literal(['Dockerfile', './Dockerfile'], 'Only "Dockerfile" is supported').optional(),
      }),
    )
    .optional(),
  user,
  working_dir: z.string().optional(),
  shm_size: z.union([size, z.number().transform((bytes) => Math.ceil(bytes / 2 ** 20))]).optional(),
  environment: variables.default([]),
  volumes: z.array(volume).default([]),
});

const schema = z
  .object({
    services: z
      .strictObject(
        { main: service.nullish() },
        {
          error: (issue) =>
            issue.code === 'unrecognized_keys'
              ? `Only single-container tasks are supported, and this one adds ${issue.keys.join(', ')}`
              : undefined,
        },
      )
      .nullish(),
  })
  .nullable();

/** Reads `docker-compose.yaml` in one of the task's directories. Undefined where there is none. */
export async function readService(folder: TaskFolder, directory: string): Promise<Service | undefined> {
  const file = `${directory}/docker-compose.yaml`;
  const compose = await readDocument(folder, file, (text): unknown => parse(text, { merge: true }), schema);
  if (compose === undefined) return undefined;
  const { image, build, user, working_dir, shm_size, environment, volumes, ...others } =
    compose?.services?.main ?? service.parse({});

  const inTask = (path: string): string => {
    const local = path.replace(/^\$\{CONTEXT_DIR\}/, '.');
    const joined = posix.join(directory, local);
    if (!/^[/~]|[$\\:]/.test(local) && joined.split('/')[0] !== '..') return joined;
    throw folder.malformed(
      `${file} uses ${path}, which is outside the task folder`,
      'Move what it needs into the task folder. A task is never given other files of this computer.',
    );
  };
  const mountOf = ({ source, target }: z.infer<typeof volume>): Mount => {
    const containerPath = posix.resolve('/', target);
    if (containerPath === '/') throw folder.malformed(`${file} mounts ${source} over /`);
    return { source: inTask(source), containerPath };
  };

  return {
    // Older tasks name the image to build through one of Harbor's own variables.
    image: image?.includes('$') ? undefined : image,
    context: build && inTask(build.context),
    user,
    workdir: working_dir,
    shmSizeMb: shm_size,
    env: Object.fromEntries(environment.map(([name = '', value]) => [name, optional(name, value)])),
    mounts: volumes.filter(({ type, source }) => type === 'bind' && !LOG_MOUNT.test(source)).map(mountOf),
    ignored: [
      ...Object.keys(others).filter((key) => !HARMLESS_KEYS.includes(key)),
      ...Object.keys(build ?? {}).flatMap((key) =>
        /^(context|dockerfile)$/.test(key) ? [] : `build.${key}`,
      ),
    ],
  };
}

/** Compose, unlike `task.toml`, reads a host variable that is not set as empty. */
function optional(name: string, value: string | number | boolean | null | undefined): string {
  return String(value ?? `\${${name}}`).replace(/^\$\{?(\w+)\}?$/, '${$1:-}');
}
