import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { Environment } from '../../src/model/task';
import { connectEngine } from '../../src/sandbox/docker/engine';
import type { Engine, ExecOptions, Sandbox } from '../../src/sandbox/sandbox';

export const BASE: Environment = {
  image: { kind: 'registry', name: 'benchside-test/base' },
  network: 'none',
};

/** The engine at DOCKER_HOST, or at `endpoint`, with a store of its own. */
export function testEngine(endpoint = process.env.DOCKER_HOST): Promise<Engine> {
  assert.ok(endpoint, 'Set DOCKER_HOST to the engine that the tests may use.');
  return connectEngine({ store: randomUUID(), endpoint });
}

/** Runs shell text, which must succeed, and returns what it printed. */
export async function sh(sandbox: Sandbox, text: string, options?: ExecOptions): Promise<string> {
  const { exitCode, stdout, stderr } = await sandbox.exec(['sh', '-c', text], options);
  assert.equal(exitCode, 0, `${text}\nexited with ${exitCode}:\n${stdout}${stderr}`);
  return stdout.toString();
}
