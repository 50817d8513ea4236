import { existsSync } from 'node:fs';
import { chromium, type Browser, type Page } from 'playwright-core';
import { startCodeServer, type CodeServerOptions } from './code-server';
import { ensurePrograms } from './machine';
import { findProgram } from './tools';

export { packagedVsix } from './vsix';

export interface WindowQuery {
  readonly folder?: string;
  readonly workspace?: string;
  /** An empty window. */
  readonly ew?: boolean | 'true';
  /** The workbench's start-up options, as JSON. */
  readonly payload?: string;
}

export interface Editor {
  readonly url: URL;
  /** Opens a window, and resolves once its workbench shows. `prepare` runs before the page loads. */
  open(query: WindowQuery, prepare?: (page: Page) => Promise<unknown>): Promise<Page>;
  stop(): Promise<void>;
}

const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** With no GPU to draw it, one spinner takes much of a core from the work that it stands for. */
const STILL_SPINNERS = `if (window === top) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('.codicon, .codicon::before, .progress-bit { animation: none !important }');
  document.adoptedStyleSheets.push(sheet);
}`;

function findChromium(): string | undefined {
  return findProgram('chromium', 'chromium-browser', 'google-chrome') ?? [MAC_CHROME].find(existsSync);
}

export async function ensureBrowser(): Promise<void> {
  if (!findChromium()) await ensurePrograms('chromium');
}

/** code-server with a new profile, shown in a headless Chromium that reaches only that server. */
export async function startEditor(options: CodeServerOptions = {}): Promise<Editor> {
  await ensureBrowser();
  const server = await startCodeServer(options);
  let browser: Browser | undefined;

  async function stop() {
    await browser?.close();
    await server.stop();
  }

  try {
    browser = await chromium.launch({
      executablePath: findChromium(),
      // The caller has an engine to stop before it exits.
      handleSIGINT: false,
      args: [
        ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync'],
        ...['--disable-background-networking', '--disable-component-update'],
        // Covers service workers too, which a route on the context would miss.
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    });
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
    context.setDefaultTimeout(60_000);
    await context.addInitScript(STILL_SPINNERS);
    return {
      url: server.url,
      stop,
      async open(query, prepare) {
        const page = await context.newPage();
        await prepare?.(page);
        const given = Object.entries(query).filter(([, value]) => value);
        await page.goto(`${server.url}?${new URLSearchParams(given)}`);
        await page.locator('.monaco-workbench .part.editor').waitFor();
        return page;
      },
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
