import { setImmediate } from 'node:timers/promises';
import type { Changes, FileEntry, Files } from '../../model/file';
import type { Unit } from '../explanation';
import { type FileGraft, fileGraft, isSame, type Part } from './file-graft';

/** All the versions between an attempt and gold: with no unit it is the attempt, and with every unit it is gold. */
export class Hybrids {
  readonly parts: readonly Part[];

  private constructor(
    private readonly base: Files,
    private readonly files: ReadonlyMap<string, FileGraft>,
  ) {
    this.parts = [...files.values()].flatMap(({ parts }) => parts);
  }

  /** `base` holds the files that either changes. */
  static async between(base: Files, attempt: Changes, gold: Changes): Promise<Hybrids> {
    const files = new Map<string, FileGraft>();
    for (const path of [...new Set([...attempt.keys(), ...gold.keys()])].sort()) {
      await setImmediate();
      const after = (changes: Changes): FileEntry | undefined =>
        (changes.has(path) ? changes : base).get(path);
      files.set(
        path,
        await fileGraft(path, { base: base.get(path), own: after(attempt), gold: after(gold) }),
      );
    }
    return new Hybrids(base, files);
  }

  /** By path, and then roughly in the order of the file. */
  get units(): Unit[] {
    return this.parts.map(({ unit }) => unit);
  }

  /** What the attempt changes in the base, once it has gold's version of these units. */
  graft(units: readonly Unit[]): Changes {
    const chosen = new Set(units);
    const entries = [...this.files].map(([path, file]) => [path, file.graft(chosen)] as const);
    return new Map(entries.filter(([path, entry]) => !isSame(entry, this.base.get(path))));
  }

  /** The units that seem to use this one, as a caller uses a function, or a function uses an import of its file. */
  usersOf(used: Unit): Unit[] {
    const declared = this.parts.find(({ unit }) => unit === used)?.declares ?? [];
    return this.parts
      .filter(({ unit }) => unit !== used && (used.kind !== 'hunk' || unit.path === used.path))
      .filter(({ mentions }) => declared.some((name) => mentions.has(name)))
      .map(({ unit }) => unit);
  }

  /** False where one side's file would stand in place of the other's folder. */
  canExist(changes: Changes): boolean {
    const exists = (path: string): boolean =>
      (changes.has(path) ? changes : this.base).get(path) !== undefined;
    const foldersOf = (path: string): string[] =>
      [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
    return ![...this.files.keys()].some((path) => exists(path) && foldersOf(path).some(exists));
  }
}
