import { posix } from 'node:path';
import { parseTestId } from '../../reports/test-id';
import { FILTER_CHARS } from '../own-command';
import type { Selection, TaskTests } from '../runner';

export interface JavaTest {
  /** As the JVM names it, with `$` before a nested class. It may lack its package. */
  readonly className: string;
  /** Absent for a whole class. No runner can be asked for one parameter. */
  readonly method?: string;
  readonly path?: string;
}

const SOURCE = /\.(?:java|kt|scala|groovy)$/;
const METHOD = /^[\p{L}\w$]+$/u;

export function hasJavaTests({ ids, hiddenPaths }: TaskTests): boolean {
  return hiddenPaths.some((path) => SOURCE.test(path)) || ids.some((id) => /^[\w.$]+#/.test(id));
}

/** A wrapper downloads its tool unless the image has already run it, so an installed one comes first. */
export function programOf(name: 'mvn' | 'gradle', { paths }: TaskTests): string[] {
  if (!paths.includes(`${name}w`)) return [name];
  return ['sh', '-c', `exec "$(command -v ${name} || echo ./${name}w)" "$@"`, name];
}

export function javaTestsOf({ tests, files }: Selection, { paths }: TaskTests): JavaTest[] {
  const sources = paths.filter((path) => SOURCE.test(path));
  const byClass = new Map<string, string | undefined>();
  const fileOf = (className: string): string | undefined => {
    const suffix = `/${className.replaceAll('.', '/')}`;
    if (!byClass.has(suffix))
      byClass.set(
        suffix,
        sources.find((path) => path.replace(SOURCE, '').endsWith(suffix)),
      );
    return byClass.get(suffix);
  };
  const chosen = tests.map(({ id, path }): JavaTest => {
    const { unit, names } = parseTestId(id);
    const hasMethod = /#| > /.test(id);
    const method = hasMethod ? names.at(-1) : undefined;
    return {
      className: [unit, ...(hasMethod ? names.slice(0, -1) : names)].join('$'),
      // A display name tells no method.
      method: method !== undefined && METHOD.test(method) ? method : undefined,
      path: fileOf(unit) ?? path,
    };
  });
  const isTooLong = tests.reduce((sum, { id }) => sum + id.length, 0) > FILTER_CHARS;
  return [
    ...chosen.map((test) => (isTooLong ? { ...test, method: undefined } : test)),
    ...files.map((path) => ({ className: classOf(path), path })),
  ];
}

/** Only the usual layout tells the package. */
function classOf(path: string): string {
  const inPackage = /(?:^|\/)src\/[^/]+\/(?:java|kotlin|scala|groovy)\/(.+)/.exec(path)?.[1];
  return (inPackage ?? posix.basename(path)).replace(SOURCE, '').replaceAll('/', '.');
}
