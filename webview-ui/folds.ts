import type { PageSteps } from '../src/editor/page-messages';
import { linkButton, type Send } from './buttons';
import { type Child, element } from './elements';

const STEPS_SHOWN = 6;

/** Its line says the gist. The page keeps it as the user left it, by its id. */
export function fold(id: string, title: string, gist: Child, ...content: Child[]): HTMLDetailsElement {
  const line = element(
    'summary',
    { id: `${id}-summary` },
    element('strong', {}, title),
    ' ',
    element('span', { className: 'muted' }, gist),
  );
  return element('details', { id, className: 'fold' }, line, ...content);
}

/** Such as `steps 3, 7`, where each leads to its step in the timeline. */
export function stepLinks({ steps, path }: PageSteps, send: Send): Child[] {
  const more = steps.length - STEPS_SHOWN;
  const links = steps.slice(0, STEPS_SHOWN).flatMap((step, index) => {
    const label = index > 0 ? String(step) : `step${steps.length > 1 ? 's' : ''} ${step}`;
    return [index > 0 && ', ', linkButton(send, { type: 'step', step, path }, label)];
  });
  return [...links, more > 0 && ` and ${more} more`];
}
