import type { Command } from 'commander';
import { Store } from '../attempt/store';
import { groupLabel } from '../model/score';
import { diffFiles } from '../patch/diff';
import {
  compareAttempts,
  existingFiles,
  type Flip,
  flipsLabel,
  standingLabel,
} from '../review/attempt-comparison';
import { ATTEMPT_HELP, syncIfPossible } from './inputs';
import { plain, type Reporter, styled, table } from './reporter';
import { firstOf } from './score-text';

const FLIPS_SHOWN = 50;

export function addCompareCommand(program: Command, reporter: Reporter): void {
  program
    .command('compare')
    .description('show the tests that flipped between two attempts at a task, and how their patches differ')
    .argument('<first>', ATTEMPT_HELP)
    .argument('<second>', ATTEMPT_HELP)
    .action(async (one: string, other: string) => {
      const store = await Store.open();
      const attempts = [await store.require(one), await store.require(other)] as const;
      for (const attempt of attempts) await syncIfPossible(store, attempt, reporter.job);
      const { first, second, flipped } = await compareAttempts(...attempts);
      const diff = (await diffFiles(existingFiles(first), second.files)).toString();
      const sides = [first, second].map((side) => ({ id: side.attempt.id, verdict: standingLabel(side) }));
      reporter.result({ attempts: sides, flipped: flipped ?? null, diff }, [
        plain(diff) || 'No file differs between the attempts.\n',
        ...firstOf(flipped ?? [], FLIPS_SHOWN, describeFlip),
        flipsLabel(flipped),
        ...table(sides.map(({ id, verdict }, index) => [index === 0 ? '-' : '+', id, verdict])),
      ]);
    });
}

function describeFlip({ id, group, from, to, change }: Flip): string[] {
  const mark = change === 'fixed' ? styled('green', '✓') : styled('red', '✗');
  return [`${mark} ${groupLabel(group)} ${plain(id)} ${styled('dim', `${from} → ${to}`)}`];
}
