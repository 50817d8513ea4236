import type { Effects } from './effects';
import { isOutside } from './place';

/** What earlier steps tell about later ones. */
export class Memory {
  private readonly texts = new Map<string, string>();
  private readonly packages = new Set<string>();
  private readonly shown = new Set<string>();
  private readonly created = new Set<string>();
  private readonly changed = new Set<string>();

  /** A task's id names its project: `owner__project-123`, or `project_1`. */
  constructor(
    task?: string,
    private readonly parent?: Memory,
  ) {
    const project = task && /^(?:.*?__)?(.+?)(?:[-_]\d+$|\.|$)/.exec(task)?.[1];
    if (project) this.packages.add(packageKey(project));
  }

  /** A memory that knows what this one does, and keeps to itself what it learns. */
  fork(): Memory {
    return new Memory(undefined, this);
  }

  note({ reads = [], edits = [] }: Partial<Effects>): void {
    for (const { path, kind, content, replacements, isRevert } of edits) {
      if (kind === 'write' && !this.shown.has(path)) this.created.add(path);
      if (isRevert) this.changed.delete(path);
      else if (!this.created.has(path)) this.changed.add(path);
      // What a script does to files can be told from its parts in any order.
      const added = replacements?.map(({ after }) => after) ?? [];
      const old = this.textOf(path);
      const text = kind === 'change' && old !== undefined ? [old, ...added].join('\n') : content;
      if (text === undefined) this.texts.delete(path);
      else this.texts.set(path, text);
    }
    for (const { path } of reads) {
      this.shown.add(path);
      const name = /^(?:repo\/)?(?:src\/|lib\/)?([^/]+)\//.exec(path)?.[1];
      if (name && !isOutside(path) && !/^(tests?|docs?|src|lib)$/.test(name))
        this.packages.add(packageKey(name));
    }
  }

  /** Of a file that the solver wrote, followed by whatever it put in later. */
  textOf(path: string): string | undefined {
    return this.texts.get(path) ?? this.parent?.textOf(path);
  }

  /** The files that were there before, and now differ. */
  get changedPaths(): string[] {
    return [...new Set([...(this.parent?.changedPaths ?? []), ...this.changed])];
  }

  isProject(name: string): boolean {
    return this.packages.has(packageKey(name)) || (this.parent?.isProject(name) ?? false);
  }
}

function packageKey(name: string): string {
  return name.toLowerCase().replaceAll('_', '-');
}
