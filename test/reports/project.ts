import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findCauses } from '../../src/reports/causes';
import { diagnose } from '../../src/reports/diagnose';

const FIXTURES = join(__dirname, 'fixtures');

/** What a runner printed for the fixture project in this language: one file, or a folder of them. */
export function recorded(language, name) {
  const path = join(FIXTURES, language, 'output', name);
  const files = statSync(path).isDirectory() ? readdirSync(path).map((file) => join(path, file)) : [path];
  return files.map((file) => ({ name: basename(file), text: readFileSync(file, 'utf8') }));
}

export function projectFiles(language) {
  const folder = join(FIXTURES, language, 'project');
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(
    paths.map((path) => [path.replaceAll('\\', '/'), readFileSync(join(folder, path), 'utf8')]),
  );
}

/** A source tree that holds these files and lists the calls made on it. */
export function treeOf(files: Record<string, string>, root = '/workspace') {
  const calls: string[] = [];
  return {
    root,
    calls,
    async find(names) {
      calls.push('find');
      return Object.keys(files).filter((path) => !path.startsWith('/') && names.includes(basename(path)));
    },
    async read(paths) {
      calls.push('read');
      return new Map<string, string>(
        paths.filter((path) => path in files).map((path) => [path, files[path]]),
      );
    },
  };
}

export function listed(id, status = 'failed', more = {}) {
  return { id, group: 'failToPass', status, ...more };
}

/** One test of the fixture project, diagnosed from one recording. */
export async function diagnosed(language, output, id, status = 'failed') {
  const { tests } = await diagnose(
    [listed(id, status)],
    recorded(language, output),
    treeOf(projectFiles(language)),
  );
  return tests[0];
}

/** The output of a test command, with what SWE-bench's script prints around it. */
export function evalLog(command, output, setUp = '') {
  return `${setUp}\n+ : '>>>>> Start Test Output'\n+ ${command}\n${output}+ : '>>>>> End Test Output'\n+ git checkout f00\n`;
}

/** The causes of an unresolved run with these logs, or this text of one, after its tests have been diagnosed. */
export async function causesOf(output, given, { files = {}, verdict = {}, ...run } = {}) {
  const logs = typeof output === 'string' ? [{ name: 'log', text: output }] : output;
  const { tests } = await diagnose(given, logs, treeOf(files));
  const unresolved = { resolved: false, outcome: 'unresolved', warnings: [], tests, ...verdict };
  return findCauses({ verdict: unresolved, logs, root: '/workspace', ...run });
}

export function told(causes) {
  return causes.map(({ code, message }) => `${code}: ${message}`);
}

export function places(test) {
  return test.stack?.map(({ path, line }) => `${path}:${line}`);
}
