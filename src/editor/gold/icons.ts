import type { Status } from '../../model/review';

/** Shapes differ as well as colours. The Explorer takes only characters, and Git has taken the letters. */
export const SYMBOLS: Record<Status, { readonly icon: string; readonly badge: string }> = {
  modified: { icon: 'check', badge: '✓' },
  read: { icon: 'eye', badge: '◉' },
  seen: { icon: 'search', badge: '◎' },
  missed: { icon: 'circle-large-outline', badge: '○' },
  extra: { icon: 'add', badge: '+' },
};
