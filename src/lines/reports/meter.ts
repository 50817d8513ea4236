import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';
import { type FileLines, unionOf } from '../../model/line-coverage';
import { groupBy } from '../../model/multimap';
import type { TestGroup } from '../../model/score';
import { fileOf } from '../../quick/choice';
import { invoke, type Invoked, type Order } from '../../quick/invoke';
import { requireRunner, type Suite } from '../../quick/suite';
import { Transcript } from '../../quick/transcript';
import type { WarmContainer } from '../../quick/warm-container';
import { commandLine } from '../../runners/command';
import type { Arrival, Selection } from '../../runners/runner';
import { readFiles } from '../../sandbox/files';
import { runScript } from '../../sandbox/script';
import type { Meter } from '../meter';
import { readReports, type Reported } from './read';
import reportsScript from './reports.sh';

type Part = Invoked & Reported & { readonly group?: TestGroup };

/** A command of the task's that turns what its tests recorded into a report. */
const REPORTING = /\b(?:nyc|c8) report\b|\b(?:grcov|gcovr|lcov|gocover-cobertura) |jacoco\S*report\b/i;

const HOW_TO_REPORT: Readonly<Record<string, string>> = {
  Maven: "Give the task's test command the goals `jacoco:prepare-agent test jacoco:report`",
  Gradle: "Add `jacocoTestReport` to the task's test command, with its XML report turned on",
  Mocha: "Put `c8 --reporter=lcovonly` or `nyc --reporter=lcovonly` before Mocha in the task's test command",
};

/** Reads the reports that the task's own tools write. Those do not tell tests apart, so each group runs by itself. */
export const measureByReports: Meter = async (warm, order, { paths }, job) => {
  const parts: Part[] = [];
  for (const [group, selection] of byGroup(order.selection, order.suite))
    parts.push({
      group,
      ...(await measure(warm, { ...order, selection: { ...selection, covered: paths } }, job)),
    });
  return {
    logs: parts.flatMap(({ logs }) => logs),
    exitCode: Math.max(...parts.map(({ exitCode }) => exitCode)),
    tool: [...new Set(parts.flatMap(({ formats }) => formats))].join(' and ') || undefined,
    warnings: parts.flatMap(({ warnings }) => warnings),
    linesOf: () => merged(parts),
  };
};

async function measure(warm: WarmContainer, order: Order, job: Job): Promise<Invoked & Reported> {
  const { suite, selection } = order;
  const { root } = suite.attempt.record;
  const { signal } = job;
  const step = (name: string): Promise<Buffer> =>
    runScript(
      warm.sandbox,
      { purpose: 'look for coverage reports', text: reportsScript, args: [name, root] },
      { signal },
    );
  let hasRun = false;
  const onArrival = (arrival: Arrival): void => {
    hasRun = true;
    order.onArrival(arrival);
  };

  await step('begin');
  const invoked = await invoke(warm, { ...order, onArrival }, job);
  for (const command of suite.facts.commands) {
    const isTesting = requireRunner(suite).serves({ ...suite.facts, commands: [command] });
    if (isTesting || !REPORTING.test(command.argv.join(' '))) continue;
    job.output(`$ ${commandLine(command)}\n`);
    await warm.run(command, new Transcript());
  }
  job.progress('Reading the coverage');
  const found = await readFiles(
    warm.sandbox,
    String(await step('list'))
      .split('\0')
      .filter(Boolean),
    signal,
  );
  const reports = new Map([...found].map(([path, { content }]) => [path, content]));
  const reported = readReports(reports, { root, paths: suite.facts.paths, wanted: selection.covered ?? [] });
  // Where the code did not even compile, the results say more than a missing report would.
  if (reported.formats.length === 0 && (hasRun || invoked.exitCode === 0)) throw noReport(suite, reported);
  return { ...invoked, ...reported };
}

function noReport(suite: Suite, { warnings }: Reported): BenchError {
  const how =
    HOW_TO_REPORT[requireRunner(suite).name] ??
    "Have the task's test command write one inside the repository, as `lcov.info` or `coverage.xml`";
  return new BenchError(
    'no-coverage-report',
    "The tests ran, but wrote no LCOV, Cobertura or JaCoCo report. Outside Python, coverage comes from the task's own tools.",
    {
      details: warnings.map(({ message }) => message),
      remedy: `${how}, and open the task again. The tool must be in its image. Or run the tests without coverage.`,
    },
  );
}

function byGroup({ tests, files }: Selection, suite: Suite): [TestGroup | undefined, Selection][] {
  const groups = new Map(
    suite.tests.flatMap((test) => [fileOf(test), test.id].map((name) => [name, test.group])),
  );
  const testsOf = groupBy(tests, ({ id }) => groups.get(id));
  const filesOf = groupBy(files, (path) => groups.get(path));
  return [...new Set([...testsOf.keys(), ...filesOf.keys()])].map((group) => [
    group,
    { tests: testsOf.get(group) ?? [], files: filesOf.get(group) ?? [] },
  ]);
}

function merged(parts: readonly Part[]): FileLines[] {
  const paths = [...new Set(parts.flatMap(({ files }) => files.map(({ path }) => path)))].sort();
  return paths.map((path) => {
    const found = parts.map(({ group, files }) => ({ group, ...files.find((file) => file.path === path) }));
    return {
      path,
      executable: unionOf(found.map(({ executable = [] }) => executable)),
      executed: unionOf(found.map(({ executed = [] }) => executed)),
      byGroup: Object.fromEntries(
        found.flatMap(({ group, executed = [] }) => (group ? [[group, executed] as const] : [])),
      ),
    };
  });
}
