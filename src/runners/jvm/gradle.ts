import {
  afterProgram,
  distinct,
  operandsOf,
  optionsBut,
  type OwnCommand,
  ownCommands,
  projectOf,
  seenFrom,
  type Syntax,
  valuesOf,
  withArguments,
} from '../own-command';
import type { Arrival, Command, Runner, Selection, TaskTests } from '../runner';
import { hasJavaTests, type JavaTest, javaTestsOf, programOf } from './java-tests';

const SYNTAX: Syntax = {
  argumentsAt: (argv) => afterProgram(argv, /^gradlew?$/),
  takesValue:
    /^(?:-[bcgIpx]|--(?:tests|console|exclude-task|(?:build|settings)-file|project(?:-cache)?-dir|gradle-user-home|init-script|max-workers|warning-mode))$/,
};
const REPLACED = /^--(?:tests|console|continue|rerun|rerun-tasks|fail-fast)$/;
const TEST_TASK = /(?:^|:)(?:test|check|build|(?!clean|compile)\w+Test)$/;
const REPORT_TASK = /(?:jacoco|cobertura|coverage)\w*Report$/i;
const BUILD_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

/** Gradle prints nothing of a test that passes, and skips tests whose inputs have not changed. */
const INIT_SCRIPT = `gradle.taskGraph.whenReady { graph ->
  graph.allTasks.findAll { it instanceof Test }.each { task ->
    task.outputs.upToDateWhen { false }
    task.outputs.cacheIf { false }
    task.ignoreFailures = true
    task.filter.failOnNoMatchingTests = false
    task.afterTest { test, result -> println "TEST \${result.resultType} \${test.className}#\${test.name}" }
  }
  if (System.getProperty('skipChecks') != null) {
    graph.allTasks.findAll { it.name ==~ /(checkstyle|spotbugs|spotless).*|rat/ }.each { it.enabled = false }
  }
}`;
const INIT_PATH = '/tmp/benchside-quick.gradle';
const WRITE_INIT_SCRIPT: Command = { argv: ['sh', '-c', `printf %s "$0" >${INIT_PATH}`, INIT_SCRIPT] };
const RESULT =
  /^TEST (SUCCESS|FAILURE|SKIPPED) (\S+#(?!(?:initializationError|executionError|classMethod)$).+?)(?:\(\))?$/;

export const gradle: Runner = {
  name: 'Gradle',

  serves: (task) =>
    task.commands.length > 0
      ? testCommands(task).length > 0
      : BUILD_FILES.some((name) => task.paths.includes(name)) && hasJavaTests(task),

  invocation(task, selection) {
    const tests = javaTestsOf(selection, task);
    const own = testCommands(task);
    const usual = { argv: [...programOf('gradle', task), '--offline', '-DskipChecks'], args: [] };
    const commands = (own.length > 0 ? own : [usual]).flatMap((command) =>
      commandsFor(command, tests, task, selection),
    );
    return { commands: [WRITE_INIT_SCRIPT, ...distinct(commands)], reports: ['*/test-results/*TEST-*.xml'] };
  },

  reader: () => arrivalsIn,
};

function testCommands(task: TaskTests): OwnCommand[] {
  return ownCommands(task, SYNTAX).filter(
    (command) =>
      operandsOf(command).some((name) => TEST_TASK.test(name)) && !valuesOf(/^-x$/, command).includes('test'),
  );
}

function commandsFor(
  command: OwnCommand,
  tests: readonly JavaTest[],
  task: TaskTests,
  { covered }: Selection,
): Command[] {
  // Only a test task takes a filter.
  const named = operandsOf(command)
    .filter((name) => TEST_TASK.test(name))
    .map((name) => name.replace(/\b(?:check|build)$/, 'test'));
  const tasks = named.length > 0 ? distinct(named) : ['test'];
  const isAimed =
    tasks.some((name) => name.includes(':')) || valuesOf(/^(?:-p|--project-dir)$/, command).length > 0;
  const paths = new Set(task.paths);
  // A project is chosen by its folder, since the settings may give it any name.
  const folders = tests.map(({ path }) =>
    isAimed || !path ? '.' : seenFrom(command, folderOf(path, paths)),
  );
  return distinct(folders).map((folder) => {
    const filters = distinct(tests.filter((_, index) => folders[index] === folder).flatMap(patternsOf));
    return withArguments(command, [
      ...optionsBut(REPLACED, command),
      ...['--console=plain', '--continue', '--init-script', INIT_PATH],
      ...(folder === '.' ? [] : ['-p', folder]),
      ...tasks.flatMap((name) => [name, ...filters.flatMap((filter) => ['--tests', filter])]),
      ...operandsOf(command).filter((name) => covered && REPORT_TASK.test(name)),
    ]);
  });
}

/** A project need not have a build file, since the root's may configure them all. */
function folderOf(path: string, paths: ReadonlySet<string>): string {
  return /^(.+?)\/src\//.exec(path)?.[1] ?? projectOf(path, BUILD_FILES, paths);
}

/** JUnit 4 makes a parameter part of the method's name. */
function patternsOf({ className, method }: JavaTest): string[] {
  return method ? [`${className}.${method}`, `${className}.${method}[*`] : [className, `${className}$*`];
}

function arrivalsIn(line: string): Arrival[] {
  const [, result, id] = RESULT.exec(line) ?? [];
  if (id === undefined) return [];
  return [{ id, status: result === 'SUCCESS' ? 'passed' : result === 'FAILURE' ? 'failed' : 'skipped' }];
}
