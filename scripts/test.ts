// npm test [-- STAGE...]
import { needsConsent } from '../test/rig/machine';
import { DEFAULT_STAGES, STAGES, stopPrivateEngine, type Counts } from './stages';
import { exit, heading, interrupt, interruption, printFailure } from './terminal';

async function runStages(names: string[]): Promise<Counts> {
  const mayAsk = needsConsent();
  const preparations = names.map((name) => STAGES[name].prepare());
  const prepared = Promise.allSettled(preparations);
  // A question would be lost among the output of tests.
  if (mayAsk) await prepared;

  const total = { passed: 0, failed: 0 };
  const lines: string[] = [];
  for (const [index, name] of names.entries()) {
    if (interrupt.aborted) return total;
    const started = Date.now();
    heading(name);
    const counts = await preparations[index].then(STAGES[name].run).catch((error) => {
      printFailure(error);
      return { passed: 0, failed: 1 };
    });
    total.passed += counts.passed;
    total.failed += counts.failed;
    const seconds = Math.round((Date.now() - started) / 1000);
    lines.push(`  ${counts.failed ? '✘' : '✔'} ${name} (${seconds} s)`);
  }
  heading('summary');
  console.log(lines.join('\n'));
  return total;
}

async function main(requested: string[]): Promise<number> {
  const unknown = requested.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown) {
    console.error(`There is no stage "${unknown}". The stages are: ${Object.keys(STAGES).join(', ')}.`);
    return 2;
  }
  const total = await Promise.race([runStages(requested.length ? requested : DEFAULT_STAGES), interruption]);
  await stopPrivateEngine();
  if (total === 'interrupted') return 130;
  console.log(`${total.passed} passed, ${total.failed} failed`);
  return total.failed ? 1 : 0;
}

void main(process.argv.slice(2)).then(exit);
