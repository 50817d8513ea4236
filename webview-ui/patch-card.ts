import type { PageMisfit, PageState } from '../src/editor/page-messages';
import { commandButton, linkButton, type Send } from './buttons';
import { type Child, element, withCode } from './elements';

const MISFITS_SHOWN = 20;

/** Why a patch does not apply, or what its repair changed and left out. */
export function patchCard(
  { label, notes, canRepair, misfits }: NonNullable<PageState['patch']>,
  send: Send,
): HTMLElement {
  const more = misfits.length - MISFITS_SHOWN;
  return element(
    'section',
    { className: 'card patch' },
    element('h2', {}, element('strong', {}, label)),
    ...notes.map((note) => element('p', {}, ...withCode(note))),
    canRepair &&
      element(
        'div',
        { className: 'actions' },
        commandButton(send, 'repairPatch', 'Apply What Fits', { className: 'primary' }),
      ),
    ...misfits.slice(0, MISFITS_SHOWN).map((misfit, index) => misfitDetails(misfit, index, send)),
    more > 0 && element('p', { className: 'muted' }, `and ${more} more`),
  );
}

function misfitDetails(
  { label, reason, line, expected, actual }: PageMisfit,
  index: number,
  send: Send,
): HTMLElement {
  return element(
    'details',
    { open: index === 0 },
    element('summary', {}, label),
    element(
      'p',
      {},
      ...withCode(reason),
      ' ',
      linkButton(send, { type: 'misfit', index }, 'Open side by side'),
    ),
    ...quotation('The patch expects', expected),
    ...quotation(line ? `The file has, from line ${line}` : 'The file has', actual),
  );
}

function quotation(heading: string, lines: PageMisfit['expected']): Child[] {
  if (lines.length === 0) return [];
  const rows = lines.map(({ text, differs }) => element(differs ? 'mark' : 'span', {}, `${text}\n`));
  return [element('p', { className: 'muted' }, heading), element('pre', { tabIndex: 0 }, ...rows)];
}
