import { cargo } from './cargo';
import { go } from './go';
import { jest } from './javascript/jest';
import { mocha } from './javascript/mocha';
import { gradle } from './jvm/gradle';
import { maven } from './jvm/maven';
import { django } from './python/django';
import { pytest } from './python/pytest';
import { sympy } from './python/sympy';
import { unittest } from './python/unittest';
import type { Runner, TaskTests } from './runner';

/** The first that serves a task runs it, so a project's own runner comes before the framework that it wraps. */
export const RUNNERS: readonly Runner[] = [
  django,
  sympy,
  pytest,
  unittest,
  maven,
  gradle,
  cargo,
  go,
  jest,
  mocha,
];

export function runnerFor(task: TaskTests): Runner | undefined {
  return RUNNERS.find((runner) => runner.serves(task));
}
