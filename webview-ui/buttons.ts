import type { PageCommand, PageMessage } from '../src/editor/page-messages';
import { element } from './elements';

export type Send = (message: PageMessage) => void;

export function commandButton(
  send: Send,
  command: PageCommand,
  label: string,
  properties: Partial<HTMLButtonElement> = {},
): HTMLElement {
  return element(
    'button',
    { id: command, onclick: () => send({ type: 'run', command }), ...properties },
    label,
  );
}

export function linkButton<Message>(
  send: (message: Message) => void,
  message: NoInfer<Message>,
  label: string,
): HTMLElement {
  return element('button', { className: 'link', onclick: () => send(message) }, label);
}
