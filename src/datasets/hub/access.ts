import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { HUB_URL } from '@huggingface/hub';
import { BenchError } from '../../model/errors';

export interface HubOptions {
  readonly cacheFolder: string;
  /** Wins over the environment's. */
  readonly token?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** How long the Hub may be silent before it counts as out of reach. */
  readonly patienceMs?: number;
}

export interface HubAccess {
  readonly hubUrl: string;
  readonly accessToken: string | undefined;
  readonly patienceMs: number;
}

export async function accessOf(options: HubOptions): Promise<HubAccess> {
  const { patienceMs = 60_000 } = options;
  return { hubUrl: endpointOf(options), accessToken: await tokenOf(options), patienceMs };
}

// The variables and the token file are those of Hugging Face's own `hf` command.

export function endpointOf({ env = process.env }: HubOptions): string {
  const endpoint = env.HF_ENDPOINT?.trim().replace(/\/+$/, '') || HUB_URL;
  if (/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint)) return endpoint;
  throw new BenchError('hub-settings', `HF_ENDPOINT is not a web address: ${endpoint}`, {
    remedy: 'Set it to an address that starts with https://, or unset it.',
  });
}

export function isOffline({ env = process.env }: HubOptions): boolean {
  return /^(1|true|yes|on)$/i.test(env.HF_HUB_OFFLINE?.trim() ?? '');
}

async function tokenOf({ token, env = process.env }: HubOptions): Promise<string | undefined> {
  const home = env.HF_HOME || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
  const found =
    token?.trim() ||
    env.HF_TOKEN?.trim() ||
    (await readFile(env.HF_TOKEN_PATH || join(home, 'token'), 'utf8').catch(() => '')).trim();
  if (found === '') return undefined;
  if (/^hf_[!-~]+$/.test(found)) return found;
  throw new BenchError(
    'hub-settings',
    'The Hugging Face token is malformed: a token is one word that starts with hf_.',
    {
      remedy: 'Correct HF_TOKEN, or sign in again with `hf auth login`.',
    },
  );
}
