import { posix } from 'node:path';
import type { Read, Step } from '../../model/activity';
import { clip, counted, listed } from '../../model/text';
import type { ActivitySummary } from '../../review/assessment';
import { phaseShares } from '../../review/phase-shares';
import type { Activity } from './activity';
import type { TimelineRow, TimelineSteps, TimelineTag } from './timeline-messages';

const ROW_CHARS = 160;
const NO_STEPS = "No steps yet. Import an agent's log to replay what it read, edited and ran.";

/** What brings a page that has the `sent` steps up to date. */
export function stepsUpdate(activity: Activity, sent: readonly Step[]): TimelineSteps {
  const { known, steps } = activity;
  const differs = sent.findIndex((step, index) => !isSameRow(step, steps[index]));
  const kept = differs === -1 ? sent.length : differs;
  return {
    type: 'steps',
    kept,
    rows: steps.slice(kept).map(rowOf),
    caption: activity.problem ?? (known ? solverLabel({ ...known, steps: steps.length }) : NO_STEPS),
    shares: phaseShares(steps),
  };
}

/** Such as `12 steps · claude-code · MODEL`. */
export function solverLabel({
  source,
  format,
  model,
  steps,
}: Omit<ActivitySummary, 'uninterpreted' | 'lookups'>): string {
  const solver = source === 'recorded' ? ['recorded here'] : [format, model];
  return [counted(steps, 'step'), ...solver].filter(Boolean).join(' · ');
}

export function oneLine(text: string, maxChars: number): string {
  return clip(
    text
      .slice(0, 4 * maxChars)
      .replace(/\s+/g, ' ')
      .trim(),
    maxChars,
  );
}

/** A later step can change an earlier one's phase, but never its effects. */
function isSameRow({ reads, phase, isRepair }: Step, other: Step | undefined): boolean {
  return reads === other?.reads && phase === other.phase && isRepair === other.isRepair;
}

function rowOf(step: Step): TimelineRow {
  const { phase, isRepair } = step;
  return { phase, isRepair, text: oneLine(summaryOf(step), ROW_CHARS), tags: tagsOf(step) };
}

/** Files go by their names alone, since a row is too narrow for most paths. */
function summaryOf({ reads, edits, check, command, message }: Step): string {
  const names = (items: readonly { path: string }[]): string[] =>
    [...new Set(items.map(({ path }) => path))].map((path) => posix.basename(path));
  const lines = ({ start, end }: Read): string => (start && end ? `:${start}–${end}` : '');
  if (check && command) return command;
  if (edits.length > 0)
    return `${edits.every(({ kind }) => kind === 'delete') ? 'Deleted' : 'Edited'} ${listed(names(edits))}`;
  if (reads[0]) return `Read ${listed(names(reads))}${reads.length === 1 ? lines(reads[0]) : ''}`;
  return command || `“${message?.trim() ?? ''}”`;
}

function tagsOf({ check, failed, lookups = [], uninterpreted }: Step): TimelineTag[] {
  const tags: [applies: boolean, TimelineTag][] = [
    [check?.passed === true, { text: 'passed', tone: 'good' }],
    [check?.passed === false, { text: 'failed', tone: 'bad' }],
    [failed && check?.passed !== false, { text: 'error', tone: 'bad' }],
    [lookups.some(({ source }) => source === 'history'), { text: 'Git history', tone: 'doubt' }],
    [lookups.some(({ source }) => source === 'network'), { text: 'network', tone: 'doubt' }],
    [uninterpreted.length > 0, { text: 'not interpreted', tone: 'doubt' }],
  ];
  return tags.flatMap(([applies, tag]) => (applies ? [tag] : []));
}
