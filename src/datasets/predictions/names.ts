// What the names of files and folders say, in the layouts that agents and harnesses write.

export const PATCH_FILE = /\.(patch|diff)$/;
export const TRAJECTORY_FILE = /\.traj(\.json)?$/;
/** FeatureBench's ids end in their level. */
export const FEATURE_TASK = /\.lv[12]$/;

/** Without `.gz` and with its extension in lower case, as the harness would have named it. */
export function plainName(name: string): string {
  return name.replace(/\.gz$/i, '').replace(/(\.traj)?\.\w+$/i, (extension) => extension.toLowerCase());
}

export function stemOf(name: string): string {
  return plainName(name).replace(/(\.traj)?\.(jsonl?|traj|pred|patch|diff)$/, '');
}

/** The ids of SWE-bench, its kin and FeatureBench all start as `owner__repo` does. */
export function taskIn(name: string): string | undefined {
  return /(?<![\w-])[\w-]+__[\w.-]+/.exec(stemOf(name))?.[0];
}

/** `swebench` names a model's folder with `__` for each slash. */
export function modelKey(model: string | undefined): string | undefined {
  return model?.replaceAll('/', '__');
}

export function attemptIn(folderName: string): number | undefined {
  return Number(/^attempt-([1-9]\d*)$/.exec(folderName)?.[1]) || undefined;
}
