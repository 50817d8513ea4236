import type { Changes, Files } from '../model/file';
import type { HintStep } from '../model/hint';
import type { Job } from '../model/job';
import { isSourceFile } from '../review/source';
import { textOf } from '../review/versions';
import { newSignaturesAside, type Signature } from './signatures';

export interface HintedFile {
  readonly path: string;
  readonly change: 'added' | 'changed' | 'deleted';
}

export interface HintedSignature extends Signature {
  readonly path: string;
}

/** A field for each step that it holds. */
export interface Hint {
  readonly files?: readonly HintedFile[];
  readonly signatures?: readonly HintedSignature[];
  /** With `signatures`: gold's source files that could not be parsed, mostly for their language. */
  readonly unparsed?: readonly string[];
}

/** `base` holds the files that `gold` changes, as they were. */
export async function hintOf(
  steps: readonly HintStep[],
  base: Files,
  gold: Changes,
  job: Job,
): Promise<Hint> {
  const files = [...gold.keys()].sort().map((path): HintedFile => {
    return { path, change: !gold.get(path) ? 'deleted' : base.has(path) ? 'changed' : 'added' };
  });
  return {
    ...(steps.includes('files') && { files }),
    ...(steps.includes('signatures') && (await signaturesOf(files, base, gold, job))),
  };
}

/** Of source files only: the functions of a test file would name the hidden tests. */
async function signaturesOf(
  files: readonly HintedFile[],
  base: Files,
  gold: Changes,
  job: Job,
): Promise<Hint> {
  const signatures: HintedSignature[] = [];
  const unparsed: string[] = [];
  job.progress('Reading signatures');
  for (const { path } of files) {
    const text = textOf(gold.get(path));
    if (text === undefined || !isSourceFile(path, text)) continue;
    const found = await newSignaturesAside(job.signal, path, textOf(base.get(path)) ?? '', text);
    if (!found) unparsed.push(path);
    for (const signature of found ?? []) signatures.push({ path, ...signature });
  }
  return { signatures, unparsed };
}
