import type { Command } from 'commander';
import type { Read, Step, Trajectory } from '../model/activity';
import { clip, counted, listed } from '../model/text';
import { phaseShares } from '../review/phase-shares';
import { percent } from '../review/wording';
import { readTrajectory } from '../trajectory/read';
import { plain, type Reporter, styled, table } from './reporter';

const LONGEST_SUMMARY = 100;

export function addTrajectoryCommand(program: Command, reporter: Reporter): void {
  program
    .command('trajectory')
    .description("show what an agent's run read, edited and tested")
    .argument(
      '<file>',
      'a log of SWE-agent, mini-swe-agent, OpenHands, Claude Code, Codex or Gemini CLI, or ATIF',
    )
    .option('--task <id>', 'which run, in a file that holds several')
    .action(async (file: string, { task }: { task?: string }) => {
      const trajectory = await readTrajectory(file, { task }, reporter.job);
      reporter.result(asJson(trajectory), asText(trajectory));
    });
}

function asJson({ format, model, task, steps }: Trajectory): object {
  return {
    format,
    model: model ?? null,
    task: task ?? null,
    steps: steps.map((step) => ({
      turn: step.turn,
      phase: step.phase,
      repair: step.isRepair,
      tool: step.tool,
      command: step.command,
      failed: step.failed,
      reads: step.reads.map(({ path, start, end }) => ({ path, start: start ?? null, end: end ?? null })),
      seen: [...new Set(step.seen.map(({ path }) => path))].map((path) => ({ path })),
      edits: step.edits.map(({ path, kind }) => ({ path, kind })),
      check: step.check ? { passed: step.check.passed ?? null } : null,
      uninterpreted: step.uninterpreted,
    })),
  };
}

function asText({ format, model, task, steps }: Trajectory): string[] {
  const turns = steps.at(-1)?.turn ?? 0;
  const files = (paths: readonly { path: string }[]): string =>
    counted(new Set(paths.map(({ path }) => path)).size, 'file');
  const unclear = steps.flatMap(({ uninterpreted }, index) => uninterpreted.map(() => String(index + 1)));
  return [
    styled('bold', [format, model, task].filter(Boolean).join(' · ')),
    '',
    ...table(
      steps.map((step, index) => [
        String(index + 1),
        step.phase + (step.isRepair ? ' (repair)' : ''),
        summary(step),
      ]),
    ),
    '',
    ...table(phaseShares(steps).map(({ phase, share }) => [phase, `${percent(share).padStart(4)} of turns`])),
    '',
    `${counted(steps.length, 'step')} in ${counted(turns, 'turn')}. ` +
      `Read ${files(steps.flatMap(({ reads }) => reads))} and edited ${files(steps.flatMap(({ edits }) => edits))}.`,
    unclear.length === 0
      ? 'Every command was interpreted.'
      : `${counted(unclear.length, 'command')} could not be interpreted, and may have read or edited more: see ${unclear.length === 1 ? 'step' : 'steps'} ${listed([...new Set(unclear)], { most: 10 })}.`,
  ];
}

function summary({ reads, edits, seen, check, failed, command, message, uninterpreted }: Step): string {
  const oneLine = (text: string): string => clip(plain(text).replace(/\s+/g, ' ').trim(), LONGEST_SUMMARY);
  const verdict = check?.passed === undefined ? 'ran' : check.passed ? 'passed' : 'did not pass';
  const edited = [...new Set(edits.map(({ path }) => path))];
  const verb = edits.every(({ kind }) => kind === 'delete') ? 'deleted' : 'edited';
  const parts = [
    edited.length > 0 && `${verb} ${listed(edited)}`,
    reads.length > 0 && `read ${listed(reads.map(place))}`,
    check && `${verdict}: ${oneLine(listed(check.targets) || command)}`,
    uninterpreted[0] !== undefined && `not interpreted: ${oneLine(uninterpreted[0])}`,
  ].filter(Boolean);
  const hits = seen.length > 0 ? ` (saw ${counted(new Set(seen.map(({ path }) => path)).size, 'path')})` : '';
  if (parts.length > 0) return parts.join('; ') + (failed ? '; a part failed' : '');
  return (failed ? 'failed: ' : '') + oneLine(command || `“${message ?? ''}”`) + hits;
}

function place({ path, start, end }: Read): string {
  return start === undefined ? path : `${path}:${start}-${end ?? ''}`;
}
