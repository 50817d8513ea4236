import { decodeName, withoutPrefix } from '../names';
import type { Fault } from './faults';
import type { Header } from './header';

/** One way to take the names of a header. */
export interface Reading {
  readonly from: string;
  readonly to: string;
  readonly fault?: Fault;
}

/** Where images keep the repository. */
const ROOT = /^\/(testbed|app|repo|workspace)\//;
const MAX_PATH = 4096;

/** Git's own rule: inside the repository, and outside `.git`. */
export function isSafePath(path: string): boolean {
  return path.length < MAX_PATH && !/\0|(^|\/)(\.{0,2}|\.git)(\/|$)/i.test(path);
}

/** The likeliest comes first. They are not all safe. */
export function readingsOf({ from, to, action }: Header): [Reading, ...Reading[]] {
  const reading = (take: (name: string) => string, fault?: Fault): Reading => ({
    from: decodeName(take(from)),
    to: decodeName(take(to)),
    fault,
  });
  const unprefixed = (name: string): string => name.replace(/^[ab]\//, '');
  const below = (root: RegExp): Reading =>
    reading((name) => unprefixed(name).replace(root, ''), 'absolute-path');
  if (unprefixed(to).startsWith('/')) {
    // Only a file that exists can show that the repository is one folder deeper.
    return action === 'create' ? [below(ROOT)] : [below(ROOT), below(/^\/[^/]+\/[^/]+\//)];
  }
  const asGit = reading(withoutPrefix);
  const whole = reading((name) => name.replace(/^\.\//, ''), 'no-prefix');
  const isPrefixed = from !== to || /^[ab.]\//.test(to) || !to.includes('/');
  if (action === 'create') return [isPrefixed ? asGit : whole];
  if (!isPrefixed) return [whole, asGit];
  const others = from === to ? [whole] : [];
  if (to.endsWith(' ')) others.push(reading((name) => withoutPrefix(name).trimEnd(), 'padded-path'));
  return [asGit, ...others, ...(unprefixed(to).startsWith('testbed/') ? [below(/^testbed\//)] : [])];
}
