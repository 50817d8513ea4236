import { ensureBaseImage, ensureBusyboxImage } from '../rig/images';
import { sandboxContract } from '../sandbox/contract';
import { BUSYBOX, usePrivateEngine } from '../sandbox/engines';
import { BASE, testEngine } from '../support/sandbox';

function onBothImages(host: () => string | undefined) {
  describe('with Debian', () =>
    sandboxContract(() => ensureBaseImage(host()).then(() => testEngine(host())), BASE));
  describe('with BusyBox alone', () =>
    sandboxContract(() => ensureBusyboxImage(host()).then(() => testEngine(host())), BUSYBOX));
}

describe('a sandbox on Docker', () => onBothImages(() => process.env.DOCKER_HOST));

describe('a sandbox on Podman', () => {
  const daemon = usePrivateEngine('Podman');
  onBothImages(() => daemon().host);
});
