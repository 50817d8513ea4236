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
  argumentsAt: (argv) => afterProgram(argv, /^mvn[wd]?$/),
  takesValue:
    /^(?:-(?:[bflsPtT]|pl|gs|gt|rf)|--(?:builder|file|log-file|(?:global-)?(?:settings|toolchains)|activate-profiles|threads|projects|resume-from))$/,
};
const PROJECTS = /^(?:-pl|--projects)$/;
const ALSO_MAKE = /^(?:-am|--also-make)$/;
const REPLACED =
  /^(?:-(?:pl|am|rf|q|B|l|Dtest|Dit\.test)|--(?:projects|also-make|resume-from|quiet|batch-mode|log-file))$/;
const TESTING_GOAL = /^(?:test|package|verify|install|integration-test|(?:surefire|failsafe):.*)$/;
const FLAGS = [
  '-B',
  // Modules that are built only as dependencies have none of the chosen tests, and may not stop the others.
  '-DfailIfNoTests=false',
  '-Dsurefire.failIfNoSpecifiedTests=false',
  '-Dmaven.test.failure.ignore=true',
  // A line for each test, when its class ends.
  '-Dsurefire.reportFormat=plain',
  '-Dsurefire.useFile=false',
];
const SKIPPED_CHECKS = ['checkstyle', 'enforcer', 'rat', 'spotless.check'].map((check) => `-D${check}.skip`);
const FAILSAFE_FLAGS = ['-Dit.failIfNoSpecifiedTests=false', '-Dfailsafe.failIfNoSpecifiedTests=false'];

const RESULT =
  /^(?:\[\w+\] )?(\S.{0,500}?) (?:--| ) ?Time elapsed: [\d.,]+ s(?:ec)?(?: +<<< (FAILURE|ERROR)!)?$/;
const SUREFIRE_3 = /^((?:[\w$]+\.)*[A-Z][\w$]*)\.([\w$]+(?:[([{].*)?)$/;
const SUREFIRE_2 = /^([\w$]+(?:\[.*\])?)\(([\w.$]+\.[\w$]+)\)$/;

export const maven: Runner = {
  name: 'Maven',

  serves: (task) =>
    task.commands.length > 0
      ? testCommands(task).length > 0
      : task.paths.includes('pom.xml') && hasJavaTests(task),

  invocation(task, selection) {
    const tests = javaTestsOf(selection, task);
    const own = testCommands(task);
    const usual = { argv: [...programOf('mvn', task), '-o', ...SKIPPED_CHECKS], args: [] };
    return {
      commands: distinct(
        (own.length > 0 ? own : [usual]).map((each) => commandFor(each, own, tests, task, selection)),
      ),
      reports: ['*/surefire-reports/TEST-*.xml', '*/failsafe-reports/TEST-*.xml'],
    };
  },

  reader: () => arrivalsIn,
};

function testCommands(task: TaskTests): OwnCommand[] {
  return ownCommands(task, SYNTAX).filter(
    (command) =>
      operandsOf(command).some((goal) => TESTING_GOAL.test(goal)) &&
      valuesOf(/^-D(?:skipTests|maven\.test\.skip)$/, command).every((value) => value === 'false'),
  );
}

function commandFor(
  command: OwnCommand,
  all: readonly OwnCommand[],
  tests: readonly JavaTest[],
  task: TaskTests,
  { covered }: Selection,
): Command {
  const filter = distinct(tests.map(patternOf)).join(',');
  // A report is written by a goal of its own, or in any phase up to the task's last.
  const goals = covered && operandsOf(command).length > 0 ? reportingGoals(command) : undefined;
  const run =
    valuesOf(/^-Dit\.test$/, command).length > 0
      ? [...(goals ?? ['verify']), `-Dit.test=${filter}`, '-Dtest=none', ...FAILSAFE_FLAGS]
      : [...(goals ? [...goals, '-DskipITs'] : ['test']), `-Dtest=${filter}`];
  return withArguments(command, [
    ...optionsBut(REPLACED, command),
    ...modulesFor(command, all, tests, task),
    ...FLAGS,
    ...run,
  ]);
}

/** Nothing is installed, since later runs would find it. */
function reportingGoals(command: OwnCommand): string[] {
  return operandsOf(command).flatMap((goal) =>
    goal === 'clean' ? [] : goal === 'install' ? 'verify' : goal,
  );
}

/** JUnit 4 makes a parameter part of the method's name. */
function patternOf({ className, method }: JavaTest): string {
  return method ? `${className}#${method}+${method}[*]` : `${className},${className}$*`;
}

function modulesFor(
  command: OwnCommand,
  all: readonly OwnCommand[],
  tests: readonly JavaTest[],
  task: TaskTests,
): string[] {
  const paths = new Set(task.paths);
  const named = all.flatMap((each) => valuesOf(PROJECTS, each));
  const isPlaced = tests.every(({ path }) => path) && valuesOf(/^(?:-f|--file)$/, command).length === 0;
  const modules = distinct(
    isPlaced ? tests.map(({ path = '' }) => seenFrom(command, projectOf(path, ['pom.xml'], paths))) : named,
  );
  if (modules.length === 0) return [];
  // A task that builds one module alone takes the others as they were installed.
  const isAlone =
    named.length > 0 &&
    valuesOf(ALSO_MAKE, command).length === 0 &&
    ownCommands(task, SYNTAX).length === all.length;
  return ['-pl', modules.join(','), ...(isAlone ? [] : ['-am'])];
}

/** Surefire 2 names no class beside a JUnit 5 test, and none names a skipped test well. The reports tell those. */
function arrivalsIn(line: string): Arrival[] {
  const [, test = '', problem] = (line.includes('Time elapsed') && RESULT.exec(line)) || [];
  const [className, method] =
    SUREFIRE_2.exec(test)?.slice(1).reverse() ?? SUREFIRE_3.exec(test)?.slice(1) ?? [];
  if (className === undefined) return [];
  return [
    { id: `${className}#${method}`, status: problem === 'FAILURE' ? 'failed' : problem ? 'error' : 'passed' },
  ];
}
