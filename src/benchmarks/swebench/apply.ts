import type { Job, Warning } from '../../model/job';
import { listed } from '../../model/text';
import { pathsNeeded } from '../../patch/fit';
import { textFile, writeFiles } from '../../sandbox/files';
import { type ExecOptions, ROOT_USER, type Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import type { Applied } from '../benchmark';
import text from './apply.sh';
import { ROOT, type SweTask } from './task';

export const PATCH_PATH = '/tmp/patch.diff';

const PLAIN = 'git apply';
const ALREADY_APPLIED = 'git apply --check --reverse';
const MOST_ERRORS = 6;

/** The values that apply.sh told of under a key. */
type Facts = (key: 'command' | 'refusal' | 'discarded' | 'conflicted' | 'missing') => string[];

interface Application {
  /** Undefined when no try worked. */
  readonly command?: string;
  readonly warnings: readonly Warning[];
}

/** For a work container: the harness's result for the patch's own files, and no other change. */
export async function apply(
  _task: SweTask,
  patch: Buffer,
  sandbox: Sandbox,
  { signal }: Job,
): Promise<Applied | undefined> {
  await writeFiles(sandbox, [[PATCH_PATH, textFile(patch)]]);
  const named = pathsNeeded(patch).map((path) => `${path}\0`);
  const facts = await runTries(sandbox, 'sparingly', { signal, stdin: Buffer.from(named.join('')) });
  const [command] = facts('command');
  return command ? { command, conflicted: facts('conflicted'), spared: facts('discarded') } : undefined;
}

/** For a scoring container that has the patch at `PATCH_PATH`. Failed tries leave their debris, as officially. */
export async function applyOfficially(sandbox: Sandbox, { signal }: Job): Promise<Application> {
  const facts = await runTries(sandbox, 'in_place', { signal });
  const [command] = facts('command');
  if (command === PLAIN) return { command, warnings: [] };
  return { command, warnings: [command ? inexactWarning(command, facts) : failureWarning(facts)] };
}

async function runTries(
  sandbox: Sandbox,
  way: 'in_place' | 'sparingly',
  options: ExecOptions,
): Promise<Facts> {
  const purpose = `try the patch on the Git repository in ${ROOT}`;
  const printed = await runScript(
    sandbox,
    { purpose, text, args: [way, ROOT, PATCH_PATH], shell: 'bash' },
    { ...options, user: ROOT_USER },
  );
  const facts = printed.toString().split('\0');
  return (key) =>
    facts.filter((fact) => fact.startsWith(`${key}=`)).map((fact) => fact.slice(key.length + 1));
}

function reasonOf(facts: Facts): string {
  const [said = ''] = facts('refusal');
  const errors = said.match(/(?<=^(?:error|fatal): ).*/gm) ?? [said.trim()];
  return errors.slice(0, MOST_ERRORS).join('; ');
}

function failureWarning(facts: Facts): Warning {
  const lack = facts('missing').length > 0 ? ' The image lacks `patch`, which is the last try.' : '';
  return { code: 'patch-failed', message: `Git could not apply the patch: ${reasonOf(facts)}.${lack}` };
}

function inexactWarning(command: string, facts: Facts): Warning {
  const about = (paths: string[], statement: string): string[] =>
    paths.length > 0 ? [`${statement}: ${listed(paths)}.`] : [];
  const sentences = [
    `Plain \`git apply\` rejects the patch: ${reasonOf(facts)}.`,
    command === ALREADY_APPLIED
      ? 'No other try succeeded, but the files already hold its changes, so the harness counts it as applied.'
      : `The harness goes on to \`${command}\`, which applied it.`,
    ...about(
      facts('discarded'),
      "Its reset between tries discarded the image's own uncommitted files and changes",
    ),
    ...about(facts('conflicted'), 'An earlier try left conflict markers'),
  ];
  return { code: 'patch-inexact', message: sentences.join(' ') };
}
