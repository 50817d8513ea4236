import type { Files } from '../model/file';
import type { Misfit } from '../model/misfit';
import type { ApplyOptions } from './apply';
import { fitPatch } from './fit';

export async function explainRejection(patch: Buffer, base: Files, options: ApplyOptions = {}): Promise<Misfit[]> {
  return [...(await fitPatch(patch, base, options)).misfits];
}
