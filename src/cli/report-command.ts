import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { Store } from '../attempt/store';
import { gatherFacts } from '../writeup/facts';
import { type Format, reportSaver, writeReport } from '../writeup/report';
import { ATTEMPT_HELP, syncIfPossible } from './inputs';
import { plain, type Reporter } from './reporter';

interface ReportFlags {
  readonly format?: Format;
  readonly out?: string;
}

export function addReportCommand(program: Command, reporter: Reporter): void {
  const formats = new Option(
    '--format <format>',
    'by default html for a file named so, and otherwise markdown',
  );
  program
    .command('report')
    .description("reveal gold, and write an attempt's verdict, misses, notes and patch as one document")
    .argument('<attempt>', ATTEMPT_HELP)
    .addOption(formats.choices(['html', 'markdown']))
    .option('--out <file>', 'write it here, and not to standard output')
    .action(async (reference: string, { out, ...flags }: ReportFlags) => {
      const { job } = reporter;
      const format = flags.format ?? (/\.html?$/i.test(out ?? '') ? 'html' : 'markdown');
      const store = await Store.open();
      const attempt = await store.require(reference);
      const target =
        out === undefined ? undefined : { file: resolve(out), save: await reportSaver(store, out) };
      await syncIfPossible(store, attempt, job);
      const content = writeReport(await gatherFacts(store, attempt, () => store.connect(), job), format);
      if (!target) return reporter.result({ format, content }, Buffer.from(content));
      await target.save(content);
      reporter.result({ format, file: target.file }, [plain(`Wrote ${target.file}`)]);
    });
}
