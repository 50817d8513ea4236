import { commandsOf } from '../../runners/command';
import { type Build, noQuickRuns, type QuickPlan } from '../quick-plan';
import type { SweTask } from './task';

const MARKED = /^([^]*)^.*>>>>> Start Test Output.*\n([^]*?)^.*>>>>> End Test Output/m;
const TEST_PATCH = /^git apply .*<<-?\s*'?(\w+)'?\n[^]*?^\1$/m;
/** What only prints the state of the repository, or makes way for the hidden tests. */
const HOUSEKEEPING = /^(?:#!|set -|git (?:status|show|checkout|-c \S+ diff)\b|rm -f )/;
/** Steps whose effect no change to the source undoes. An editable install is among them, but for compiled code. */
const LASTING =
  /^(?:$|(?:source|\.|export|cd|conda activate|git config) |sed .*locale-gen$|(?:python -m )?pip install (?:.* )?-e )/;
const COMPILED_OR_DECLARED =
  /\.(?:c|cc|cpp|cxx|h|hpp|f|f90|pyx|pxd|pxi|tp|in)$|(?:^|\/)(?:setup(?:_package)?\.(?:py|cfg)|pyproject\.toml|meson\.build)$/;

export function quickPlan({ id, environment, spec }: SweTask): QuickPlan {
  const { failToPass, passToPass, evalScript = '', testPatch } = spec;
  if (!testPatch) throw noQuickRuns(id, 'it was published without its test patch');
  const [, before, tests = ''] = MARKED.exec(evalScript.replace(TEST_PATCH, '')) ?? [];
  const build = before === undefined ? undefined : buildOf(before);
  return { environment, failToPass, passToPass, commands: commandsOf(tests), build };
}

function buildOf(script: string): Build {
  const steps = script.split('\n').filter((line) => !HOUSEKEEPING.test(line));
  const isLasting = steps.every((line) => LASTING.test(line));
  return { script: steps.join('\n'), follows: (path) => !isLasting || COMPILED_OR_DECLARED.test(path) };
}
