import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { nameProblem } from '../attempt/mirror/paths';

/** Where the editor finds a file of the container. */
export type Place =
  | { readonly side: 'mirror'; readonly hostPath: string }
  | { readonly side: 'container'; readonly containerPath: string };

export interface Host {
  readonly platform: NodeJS.Platform;
  exists(hostPath: string): boolean;
}

/** Translates between the container's paths, which are untrusted, and the mirror's. */
export class PathMap {
  private readonly hostPaths: typeof posix;

  constructor(
    /** The repository's path in the container. */
    readonly root: string,
    readonly mirror: string,
    private readonly host: Host = { platform: process.platform, exists: existsSync },
  ) {
    this.hostPaths = host.platform === 'win32' ? win32 : posix;
  }

  /** What the mirror lacks stays in the container, even inside the repository: an ignored `.venv`, say. */
  place(path: string): Place {
    const containerPath = posix.resolve('/', path);
    const relative = posix.relative(this.root, containerPath);
    if (relative === '' || !nameProblem(relative, this.host.platform)) {
      const hostPath = this.hostPaths.join(this.mirror, relative);
      if (this.host.exists(hostPath)) return { side: 'mirror', hostPath };
    }
    return { side: 'container', containerPath };
  }

  /** Undefined outside the mirror. */
  containerPath(hostPath: string): string | undefined {
    const { hostPaths } = this;
    const relative = hostPaths.relative(this.mirror, hostPath);
    const names = relative.split(hostPaths.sep);
    return names[0] === '..' || hostPaths.isAbsolute(relative) ? undefined : posix.join(this.root, ...names);
  }
}
