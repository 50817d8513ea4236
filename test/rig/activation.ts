import type { Page } from 'playwright-core';
import manifest from '../../package.json';
import { workbench } from '../browser/workbench';
import { eventually } from '../support/eventually';

const ID = `${manifest.publisher}.${manifest.name}`;

/**
 * Waits until the extension is active in this window, and returns the milliseconds that the editor counted:
 * for loading the code, for calling `activate`, and for its promise to settle.
 */
export async function activationMs(page: Page): Promise<number> {
  const ui = workbench(page);
  let times: number[] = [];
  await eventually(async () => {
    await ui.command('Developer: Startup Performance');
    await page.locator('.view-line', { hasText: 'System Info' }).waitFor({ timeout: 5000 });
    // Only the lines in view are in the page.
    await page.keyboard.press('Control+f');
    await page.keyboard.insertText(`| ${ID} `);
    const row = await page.locator('.view-line', { hasText: ID }).first().innerText({ timeout: 3000 });
    times = row.split('|').slice(3, 6).map(Number);
    return times.length === 3 && times.every((time) => time >= 0);
  });
  return times.reduce((sum, time) => sum + time);
}
