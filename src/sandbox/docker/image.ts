import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';
import type { ImageSource } from '../../model/task';
import type { Connection } from './connection';
import { ignoreMissing } from './failures';

export async function provideImage(
  { docker }: Connection,
  store: string,
  source: ImageSource,
  job: Job,
): Promise<string> {
  job.signal.throwIfAborted();
  if (source.kind === 'registry' && (await docker.getImage(source.name).inspect().catch(ignoreMissing)))
    return source.name;
  throw new BenchError('image-missing', `The engine does not have the image for ${store}.`, {
    remedy: 'Pull or build it.',
  });
}
