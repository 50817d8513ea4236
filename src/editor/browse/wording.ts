import { marksOf, outcomeLabel } from '../../model/score';
import type { TaskListing } from '../../model/task';
import type { Presence, Standing } from './standings';

export const PRESENCE_LABELS: Record<Presence, string> = {
  present: 'image present',
  absent: 'not pulled',
  built: 'Dockerfile',
  unknown: '',
};

/** Without its hashes and what its repository's row says, which would fill the side bar. */
export function shortId({ id, repo }: TaskListing): string {
  const [owner, name] = repo.split('/');
  const prefix = [`${owner}__${name}.`, `${owner}__`].find((each) => id.startsWith(each)) ?? '';
  return id.slice(prefix.length).replace(/(?<=^|\.)[0-9a-f]{8}\./g, '') || id;
}

/** For a row of the side bar, where a score's counts would push its marks out of sight. */
export function standingLabel({ presence, best }: Standing): string {
  const score = best ? [outcomeLabel(best.outcome), ...marksOf(best)] : [];
  return [...score, PRESENCE_LABELS[presence]].filter(Boolean).join(' · ');
}

export function presenceSentence(presence: Presence, image: string): string {
  switch (presence) {
    case 'present':
      return `The image ${image} is present.`;
    case 'absent':
      return `Opening it pulls ${image}.`;
    case 'built':
      return 'Its image is built from its Dockerfile.';
    case 'unknown':
      return `No engine has said whether it has ${image || 'the image'}.`;
  }
}
