import { BenchError } from '../../model/errors';
import type { Warning } from '../../model/job';
import type { Outcome, Verdict } from '../../model/score';
import type { Environment } from '../../model/task';
import { readOutcomes } from '../../reports/outcomes';
import type { Sandbox } from '../../sandbox/sandbox';
import type { Candidate, Verification, Verified } from '../benchmark';
import { carryArtifacts, runCollectHooks } from './artifacts';
import { awaitHealth, environmentOf, furnish } from './container';
import { TaskFolder } from './folder';
import { runOracle, SOLVE_SCRIPT } from './oracle';
import { mainReward, readRewards } from './reward';
import type { HarborSpec } from './task';
import { runTestScript, type TestRun } from './test-script';
import { expandVariables } from './variables';
import { findRoot, patchWorktree } from './worktree';

/** The agent's container as the candidate leaves it. */
interface Solved {
  readonly sandbox: Sandbox;
  readonly warnings: readonly Warning[];
}

const NO_TESTS = { passed: [], failed: [] };

export async function verify(spec: HarborSpec, candidate: Candidate, run: Verification): Promise<Verified> {
  const { job } = run;
  const { config, separateVerifier } = spec;
  const folder = new TaskFolder(spec.hostPath);
  const env = expandVariables(config.verifier.env, job);
  if (candidate.kind === 'gold' && !(await folder.has(SOLVE_SCRIPT))) {
    throw new BenchError('no-gold', `This task has no ${SOLVE_SCRIPT}.`, {
      remedy: 'Score a patch or an attempt instead.',
    });
  }

  let solved: Solved;
  try {
    solved = await solve(spec, candidate, run);
  } catch (error) {
    if (error instanceof BenchError && error.code === 'patch-failed') return rejected(error);
    throw error;
  }
  const warnings = [...solved.warnings, ...(await runCollectHooks(config, solved.sandbox, job))];

  let { sandbox } = solved;
  if (separateVerifier) {
    sandbox = await run.start(environmentOf(separateVerifier, config.verifier.network_mode, job));
    await furnish(sandbox, folder, separateVerifier, job);
    await carryArtifacts(config, solved.sandbox, sandbox, job);
  }
  const root = await findRoot(sandbox, job.signal);
  const tested = await runTestScript(spec, sandbox, { env }, job);
  const isEmpty = candidate.kind === 'patch' && !candidate.work && candidate.patch.toString().trim() === '';
  const verdict = verdictOf(tested, isEmpty ? 'empty-patch' : 'unresolved');
  return { verdict: { ...verdict, warnings }, logs: tested.logs, site: { sandbox, root } };
}

async function solve(spec: HarborSpec, candidate: Candidate, run: Verification): Promise<Solved> {
  const { job } = run;
  const { agent, config, separateVerifier } = spec;
  const solving = environmentOf(agent, config.agent.network_mode, job);
  const network = separateVerifier
    ? solving.network
    : (config.verifier.network_mode ?? agent.environment.network);
  const start = async (environment: Environment, snapshotOf?: Sandbox): Promise<Sandbox> => {
    const sandbox = await run.start(environment, snapshotOf);
    if (!snapshotOf) await furnish(sandbox, new TaskFolder(spec.hostPath), agent, job);
    await awaitHealth(sandbox, agent.healthcheck, job);
    return sandbox;
  };

  if (candidate.kind === 'gold') {
    // A container cannot change networks. A snapshot can, but loses the services that gold has started.
    const needsSnapshot = solving.network === 'public' && network !== 'public';
    const sandbox = await start(needsSnapshot ? solving : { ...solving, network });
    const warnings = await runOracle(spec, sandbox, job);
    return { sandbox: needsSnapshot ? await start({ ...solving, network }, sandbox) : sandbox, warnings };
  }

  const { work, patch } = candidate;
  const sandbox = await start({ ...solving, network }, work);
  if (!work) {
    job.progress('Applying the patch');
    const root = await findRoot(sandbox, job.signal);
    await patchWorktree({ sandbox, root, user: config.agent.user, signal: job.signal }, patch);
  }
  return { sandbox, warnings: [] };
}

/** Harbor knows no groups, so every test counts as one that the solution must make pass. */
function verdictOf({ timedOut, logs }: TestRun, shortfall: Outcome): Omit<Verdict, 'warnings'> {
  const reward = timedOut ? undefined : mainReward(readRewards(logs));
  const tests = readOutcomes(logs).map((test) => ({ ...test, group: 'failToPass' as const }));
  const ids = (statuses: RegExp): string[] => tests.filter((t) => statuses.test(t.status)).map((t) => t.id);
  return {
    resolved: reward === 1,
    outcome: timedOut ? 'timeout' : reward === 1 ? 'resolved' : shortfall,
    failToPass: { passed: ids(/passed/), failed: ids(/failed|error|missing/) },
    passToPass: NO_TESTS,
    tests,
    reward,
  };
}

function rejected({ message, details }: BenchError): Verified {
  return {
    verdict: {
      resolved: false,
      outcome: 'patch-failed',
      failToPass: NO_TESTS,
      passToPass: NO_TESTS,
      tests: [],
      warnings: [{ code: 'patch-failed', message: [message, ...details].join('\n') }],
    },
    logs: [{ name: 'patch.log', text: `${details.join('\n')}\n` }],
  };
}
