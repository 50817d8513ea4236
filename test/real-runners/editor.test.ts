import assert from 'node:assert/strict';
import { Store } from '../../src/attempt/store';
import { workbench } from '../browser/workbench';
import { packagedVsix, startEditor } from '../rig/editor';
import { deleteAttempts } from '../rig/sample';
import { commandLine } from '../support/command';
import { projectTask } from './project-task';
import { javaShop, rustShop } from './projects';

const PROJECTS = [
  {
    name: 'maven',
    shop: javaShop,
    ids: ['shop.CartTest#total', 'shop.CartTest#totalOfNothing'],
    file: 'CartTest.java',
  },
  { name: 'cargo', shop: rustShop, ids: ['checkout::total', 'checkout::returns_error'], file: 'checkout.rs' },
];

describe('running one test from the gutter', function () {
  this.timeout(900_000);
  const { home, json } = commandLine();
  let editor, ui;
  before(async () => {
    const settings = { 'editor.minimap.enabled': false, 'testing.automaticallyOpenPeekView': 'never' };
    editor = await startEditor({ vsix: await packagedVsix(), settings, env: { BENCHSIDE_HOME: home } });
  });
  afterEach(async function () {
    await ui?.screenshot(
      `${this.currentTest.state === 'failed' ? 'failed-' : ''}quick-${this.currentTest.title.split(' ').at(-2)}`,
    );
    await ui?.page.close();
  });
  after(async () => {
    await editor?.stop();
    await deleteAttempts(home);
  });

  for (const { name, shop, ids, file } of PROJECTS) {
    it(`shows its failure inline in a ${name} project`, async () => {
      const { attempt } = await json(['open', await projectTask(await shop({ ids })), '--no-editor']);
      const { tests } = await json(['test', attempt, '--list']);
      assert.ok(tests.every(({ location }) => location.path.endsWith(file)));
      const { paths } = await (await Store.open(home)).require(attempt);
      ui = workbench(await editor.open({ workspace: paths.workspaceFile }));
      const { page } = ui;

      await ui.taskPage.getByText('Totals are one too high').first().waitFor();
      await ui.command('Testing: Focus on Test Explorer View');
      await page.locator('.test-explorer .monaco-list-row').first().waitFor();
      await page.locator('.testing-filter-wrapper .monaco-editor').click();
      await page.keyboard.type('total');
      await page
        .locator('.test-explorer .monaco-list-row', { hasText: /^\s*total\b/ })
        .first()
        .dblclick();
      await page.locator('.tab.active', { hasText: file }).waitFor();

      // It is the first of the listed tests in its file.
      await page.locator('.testing-run-glyph').first().click();
      await page.locator('.test-error-content-widget', { hasText: '4 != 3' }).waitFor({ timeout: 300_000 });
      assert.equal(await page.locator('.testing-run-glyph.codicon-testing-failed-icon').count(), 1);
      assert.equal(await page.locator('.testing-run-glyph.codicon-testing-passed-icon').count(), 0);
    });
  }
});
