import type { ScoreWarning, Verdict } from '../model/score';
import { changedConfiguration } from './causes/configuration';
import { deathCauses } from './causes/death';
import { type FinishedRun, gatherEvidence } from './causes/evidence';
import { failedTestCauses } from './causes/failed-tests';
import { notRunCauses, silenceCauses } from './causes/not-run';
import { type Cause, headline, toWarning } from './causes/wording';

/** What lies behind a verdict, where that is not just a failed assertion. Most important first; one for each code. */
export async function findCauses(run: FinishedRun): Promise<ScoreWarning[]> {
  const { verdict, patch } = run;
  if (verdict.outcome === 'patch-failed') return [];
  const causes = [
    ...(verdict.resolved ? [] : await causesOfFailure(run)),
    ...(patch ? changedConfiguration(patch, run.reachesTests) : []),
  ];
  return causes
    .filter((cause, index) => causes.findIndex(({ code }) => code === cause.code) === index)
    .filter((cause) => !isRepetition(cause, verdict))
    .map(toWarning);
}

async function causesOfFailure(run: FinishedRun): Promise<Cause[]> {
  const evidence = await gatherEvidence(run);
  return [deathCauses, notRunCauses, silenceCauses, failedTestCauses].flatMap((find) => find(evidence));
}

/** A line to open is news, even if the benchmark has quoted the error. */
function isRepetition({ event, error, location }: Cause, { warnings }: Verdict): boolean {
  const gist = error ? headline(error) : event;
  return !location && warnings.some(({ message }) => message.includes(gist));
}
