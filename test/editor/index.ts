// The editor calls `run` in its extension host. test/rig/editor-suite.ts bundles this with the tests.
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import Mocha from 'mocha';
import CountingReporter from '../rig/reporter.cjs';

export async function run(): Promise<void> {
  // The host's console is not the terminal in every editor.
  Mocha.reporters.Base.consoleLog = (...parts) =>
    appendFileSync(process.env.BENCHSIDE_TEST_LOG, `${format(...parts)}\n`);

  const mocha = new Mocha({
    reporter: CountingReporter,
    timeout: 120_000,
    color: false,
    forbidOnly: true,
    forbidPending: true,
  });
  const files = readdirSync(join(__dirname, '../../test/editor')).filter((file) => file.endsWith('.test.ts'));
  for (const file of files.sort()) {
    mocha.suite.emit('pre-require', globalThis, file, mocha);
    await import(`./${file.replace('.test.ts', '')}.test.ts`).catch((error) =>
      it(`loads ${file}`, () => Promise.reject(error)),
    );
  }
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures) throw new Error(`${failures} failed.`);
}
