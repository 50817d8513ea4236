import { quietJob } from '../../src/model/job';
import type { Environment } from '../../src/model/task';
import { type PrivateEngine, startDocker, startPodman } from '../rig/engine';
import { BUSYBOX_IMAGE, ensureBusyboxImage } from '../rig/images';

export const BUSYBOX: Environment = { image: { kind: 'registry', name: BUSYBOX_IMAGE }, network: 'none' };

export const PRODUCTS = ['Docker', 'Podman'] as const;

/** Gives the enclosing suite an engine of its own that holds the BusyBox image. */
export function usePrivateEngine(product: (typeof PRODUCTS)[number]): () => PrivateEngine {
  let daemon: PrivateEngine;
  before(async function () {
    this.timeout(600_000);
    daemon = await (product === 'Docker' ? startDocker() : startPodman());
    await ensureBusyboxImage(daemon.host);
  });
  after(() => daemon?.stop());
  return () => daemon;
}

/** A job that keeps all that it is told, and can be cancelled. */
export function recordingJob(onEvent: (text: string, cancel: () => void) => void = () => {}) {
  const controller = new AbortController();
  const seen = { progress: [], warnings: [], output: '' };
  const tell = (text) => onEvent(text, () => controller.abort());
  const job = quietJob({
    signal: controller.signal,
    progress: (message, fraction) => (seen.progress.push({ message, fraction }), tell(message)),
    output: (text) => ((seen.output += text), tell(text)),
    warn: ({ code }) => (seen.warnings.push(code), tell(code)),
  });
  return { job, seen };
}
