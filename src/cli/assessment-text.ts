import { type Attribution, type Completion, HIGH } from '../model/attribution';
import { clip, listed } from '../model/text';
import type { ActivitySummary } from '../review/assessment';
import { completionLabel, findingLabel, percent } from '../review/wording';
import { plain, styled } from './reporter';

const MOST_SHOWN = 5;
const COMMAND_CHARS = 80;

export function describeActivity(activity: ActivitySummary | null): string[] {
  if (!activity) return ['No activity is known, so what was read cannot be told. --trajectory gives some.'];
  const { source, format, model, steps, uninterpreted, lookups } = activity;
  const origin = source === 'imported' ? `of ${[format, model].filter(Boolean).join(', ')}` : 'recorded here';
  const doubt =
    uninterpreted.length === 0
      ? 'Every command was interpreted.'
      : `${counted(uninterpreted.length, 'command')} could not be interpreted, and may have read more ` +
        `(${stepsLabel(uninterpreted.map(({ step }) => step))}).`;
  const flags = lookups.slice(0, MOST_SHOWN).map(({ step, source, command }) => {
    const what = `Step ${step} ${source === 'history' ? "searched Git's history" : 'used the network'}:`;
    return `${styled('yellow', what)} ${plain(clip(command.replace(/\s+/g, ' '), COMMAND_CHARS))}`;
  });
  const more = lookups.length - flags.length;
  return [
    plain(`${counted(steps, 'step')} ${origin}. ${doubt}`),
    ...flags,
    ...(more > 0 ? [`--json lists ${more} more.`] : []),
  ];
}

export function describeAttribution({ basis, findings }: Attribution): string[] {
  return [
    styled('bold', 'Why it failed') +
      (basis === 'patch' ? ', from the patch alone, as no activity is known' : ''),
    ...findings.flatMap((finding) => {
      const { weight, confidence, message, steps } = finding;
      const notes = [`${confidence === HIGH ? 'high' : 'medium'} confidence`, stepsLabel(steps)].filter(
        Boolean,
      );
      return [
        `${percent(weight).padStart(4)}  ${findingLabel(finding)} ${styled('dim', `(${notes.join('; ')})`)}`,
        `      ${plain(message)}`,
      ];
    }),
  ];
}

export function describeCompletion(completion: Completion): string[] {
  const left = completion.sections.filter(({ completed }) => !completed);
  return [
    `Completed ${completionLabel(completion)}.`,
    ...left.map(({ name, failed }) =>
      plain(`  Not completed: ${name} (${counted(failed.length, 'failing test')})`),
    ),
  ];
}

function stepsLabel(steps: readonly number[]): string {
  const numbers = [...new Set(steps)].map(String);
  return numbers.length === 0
    ? ''
    : `step${numbers.length > 1 ? 's' : ''} ${listed(numbers, { most: MOST_SHOWN })}`;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
