export type ImageSource =
  | { readonly kind: 'registry'; readonly name: string }
  /** `context` is a host folder that holds a `Dockerfile`. */
  | { readonly kind: 'build'; readonly context: string; readonly timeoutMs?: number };

/** The container that a task asks for. What is left out follows the image, or has no limit. */
export interface Environment {
  readonly image: ImageSource;
  readonly user?: string;
  readonly workdir?: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly cpus?: number;
  readonly memoryMb?: number;
  readonly shmSizeMb?: number;
  readonly gpus?: number;
  /** An allowlist is run as `none`. */
  readonly network: 'public' | 'allowlist' | 'none';
}

/** The user's settings, which win over the task's. */
export type Overrides = Partial<Pick<Environment, 'user' | 'cpus' | 'memoryMb' | 'gpus' | 'network'>>;

export type Row = Readonly<Record<string, unknown>>;

/** A task as it was published. Attempts store this, so the parsed form is free to change. */
export type TaskOrigin = { readonly row: Row } | { readonly folder: string };

export interface Task<Spec = unknown> {
  readonly id: string;
  /** The name of the `Benchmark` that read it. */
  readonly benchmark: string;
  /** `owner/name`, or empty when the task names none. */
  readonly repo: string;
  /** Markdown, and untrusted. */
  readonly statement: string;
  /** Where the solver works. */
  readonly environment: Environment;
  readonly origin: TaskOrigin;
  /** What only its benchmark understands. */
  readonly spec: Spec;
}

/** One broken task does not hide the others. */
export interface Dataset {
  readonly tasks: readonly Task[];
  readonly rejected: readonly Rejection[];
}

export interface Rejection {
  readonly where: string;
  readonly reason: string;
  /** What the task would have been called, where that much can be told. */
  readonly id?: string;
}

/** A class or function that a statement asks for, named as `Class.method`. */
export interface RequiredInterface {
  readonly name: string;
  readonly kind: 'class' | 'function';
}

export function imageLabel({ image }: Environment): string {
  return image.kind === 'registry' ? image.name : 'Dockerfile';
}
