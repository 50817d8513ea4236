import { Argument, type Command } from 'commander';
import { Store } from '../attempt/store';
import { nextStep, takeHint } from '../hints/attempt-hints';
import { hintMarkdown } from '../hints/markdown';
import { HINT_STEPS, type HintStep } from '../model/hint';
import { ATTEMPT_HELP } from './inputs';
import { plain, type Reporter } from './reporter';

export function addHintCommand(program: Command, reporter: Reporter): void {
  program
    .command('hint')
    .description("print gold's file tree or its signatures as Markdown; later scores will say so")
    .argument('<attempt>', ATTEMPT_HELP)
    .addArgument(
      new Argument('[step]', 'by default the next, or all of them when none is left').choices(HINT_STEPS),
    )
    .action(async (reference: string, asked: HintStep | undefined) => {
      const store = await Store.open();
      const attempt = await store.require(reference);
      const step = asked ?? (await nextStep(attempt));
      const steps = step ? [step] : await attempt.hintSteps();
      const hint = await takeHint(attempt, steps, () => store.connect(), reporter.job);
      const markdown = hintMarkdown(hint);
      const [hints, next = null] = await Promise.all([attempt.hints(), nextStep(attempt)]);
      reporter.result({ steps, ...hint, markdown, hints, next }, [plain(markdown).trimEnd()]);
    });
}
