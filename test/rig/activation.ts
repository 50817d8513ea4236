import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import manifest from '../../package.json';
import { eventually } from '../support/eventually';
import { tempFolder } from '../support/folders';
import type { Editor } from './editor';

const ID = `${manifest.publisher}.${manifest.name}`;

/** An extension that saves the marks which its host sets around each activation, once ours is over. */
const PROBE = {
  'package.json': JSON.stringify({
    name: 'probe',
    publisher: 'test',
    version: '1.0.0',
    engines: manifest.engines,
    main: 'main.js',
    activationEvents: ['*'],
  }),
  'main.js': `
    const timer = setInterval(() => {
      const marks = globalThis.MonacoPerformanceMarks.getMarks();
      if (!marks.some(({ name }) => name === 'code/extHost/didActivateExtension/${ID}')) return;
      clearInterval(timer);
      require('node:fs').writeFileSync(__dirname + '/marks.json', JSON.stringify(marks));
    }, 200);
  `,
};

/**
 * Opens a window on an empty folder, and waits until the extension is active there. The time is by the editor's
 * own marks: for loading the code, and from calling `activate` until it has settled.
 */
export async function activateInNewWindow(editor: Editor): Promise<{ page: Page; ms: number }> {
  const probe = tempFolder(PROBE);
  const uri = `vscode-remote://${editor.url.host}${encodeURI(probe)}`;
  const payload = JSON.stringify([['extensionDevelopmentPath', uri]]);
  const page = await editor.open({ folder: tempFolder(), payload });
  const marks = await eventually(() => JSON.parse(readFileSync(join(probe, 'marks.json'), 'utf8')));
  const at = (event: string) => marks.find(({ name }) => name === `code/extHost/${event}/${ID}`).startTime;
  const spent = (step: string) => at(`did${step}`) - at(`will${step}`);
  return { page, ms: spent('LoadExtensionCode') + spent('ActivateExtension') };
}
