import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { BenchError, codeOf, messageOf } from '../../model/errors';
import type { Machine } from './endpoints';

const login = z.object({ auth: z.string(), identitytoken: z.string() }).partial();

const configSchema = z.object({
  currentContext: z.string().nullish(),
  credsStore: z.string().nullish(),
  credHelpers: z.record(z.string(), z.string()).nullish(),
  auths: z.record(z.string(), login).nullish(),
});

/** The `docker` command's own settings. */
export type DockerConfig = z.infer<typeof configSchema>;

export function configFolder({ env, home }: Machine): string {
  return env.DOCKER_CONFIG || join(home, '.docker');
}

export async function readConfig(folder: string): Promise<DockerConfig> {
  const path = join(folder, 'config.json');
  try {
    return configSchema.parse(JSON.parse((await readFile(path, 'utf8')).trim() || '{}'));
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return {};
    // A parser's message quotes the text, which may hold a password.
    const reason = codeOf(cause) ? messageOf(cause) : 'it is not a valid Docker configuration';
    throw new BenchError('bad-docker-config', `Could not read ${path}: ${reason}.`, {
      remedy: 'Repair that file, or point DOCKER_CONFIG at another folder.',
    });
  }
}
