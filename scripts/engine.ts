import { findEngine } from '../src/sandbox/docker/connection';
import { chosenEndpoint, thisMachine } from '../src/sandbox/docker/endpoints';
import { startDocker, type PrivateEngine } from '../test/rig/engine';
import { isDebianLike } from '../test/rig/machine';

const INSTALL_AN_ENGINE =
  'Install and start Docker (https://docs.docker.com/get-started/get-docker/) or Podman ' +
  '(https://podman.io/docs/installation), or set DOCKER_HOST.';

/**
 * Points DOCKER_HOST at the engine that Benchside finds. Where there is none, starts a private
 * one, which the caller must stop.
 */
export async function provideEngine(keptFolder?: string): Promise<PrivateEngine | undefined> {
  const machine = thisMachine(process.env);
  try {
    process.env.DOCKER_HOST = (await findEngine(machine)).info.endpoint;
    return undefined;
  } catch (error) {
    if (await chosenEndpoint(machine)) throw error;
    if (!isDebianLike)
      throw new Error(`No container engine answered. ${INSTALL_AN_ENGINE}`, { cause: error });
  }
  console.error('No container engine answered; setting up a private one');
  const engine = await startDocker(keptFolder).catch((error) => {
    throw new Error(`${error.message}\nOtherwise: ${INSTALL_AN_ENGINE}`, { cause: error });
  });
  process.env.DOCKER_HOST = engine.host;
  return engine;
}
