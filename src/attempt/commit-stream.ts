import type { Changes } from '../model/file';
import { GIT_MODES } from '../patch/objects';

const SCRATCH = 'refs/heads/scratch';

/** Input for `git fast-import`: a commit that starts `branch`, or one after `parent` of which only the id is printed. */
export async function* commitStream(
  { branch, parent }: { branch?: string; parent?: string },
  batches: AsyncIterable<Changes> | Iterable<Changes>,
): AsyncGenerator<Buffer | string> {
  const seconds = branch ? Math.floor(Date.now() / 1000) : 0;
  yield `commit ${branch ?? SCRATCH}\nmark :1\ncommitter Benchside <> ${seconds} +0000\ndata 8\nBaseline\n`;
  if (parent) yield `from ${parent}\n`;
  for await (const changes of batches) yield commandsFor(changes);
  // Resetting the scratch branch to nothing keeps it from being written, so diffs may run side by side.
  yield branch ? '\ndone\n' : `\nget-mark :1\nreset ${SCRATCH}\n\ndone\n`;
}

function commandsFor(changes: Changes): Buffer {
  const quote = (path: string): string => `"${path.replace(/["\\]/g, '\\$&')}"`;
  const parts: Buffer[] = [];
  // Deletions go first, or they would take away a folder or file that has just replaced them.
  for (const [path, entry] of changes) if (!entry) parts.push(Buffer.from(`D ${quote(path)}\n`));
  for (const [path, entry] of changes) {
    if (!entry) continue;
    const command = `M ${GIT_MODES[entry.kind]} inline ${quote(path)}\ndata ${entry.content.length}\n`;
    parts.push(Buffer.from(command), entry.content, Buffer.from('\n'));
  }
  return Buffer.concat(parts);
}
