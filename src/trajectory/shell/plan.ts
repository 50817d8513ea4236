// Follows a script from folder to folder, and tells what each pipeline would do.
import { posix } from 'node:path';
import type { Memory } from '../memory';
import { locate, moveTo, type Place } from '../place';
import type { Meaning, Printout } from './meaning';
import { meaningOf, unwrapped } from './programs';
import { type Command, ENTER, LEAVE, parseScript, type Pipeline } from './syntax';
import { sources } from './views';
import { written } from './writes';

export interface Stage extends Meaning {
  readonly argv: readonly string[];
}

export interface Action extends Omit<Pipeline, 'commands'> {
  readonly stages: readonly Stage[];
  /** What reaches the screen. */
  readonly prints: readonly Printout[];
  readonly place: Place;
}

export interface Plan {
  readonly actions: readonly Action[];
  /** Where the shell is left. */
  readonly place: Place;
}

const MOST_NESTED_SHELLS = 8;

/** `isMissing` tells the folders that the output says do not exist. */
export async function planScript(
  script: string,
  start: Place,
  memory: Memory,
  isMissing: (folder: string) => boolean,
): Promise<Plan> {
  const actions: Action[] = [];
  const stack: Place[] = [];
  const pending = await parseScript(script);
  let [place, previous] = [start, start];
  let nested = 0;
  // Scripts are often written and run by one command, before we know whether the writing worked.
  const foresight = memory.fork();
  for (let pipeline = pending.shift(); pipeline; pipeline = pending.shift()) {
    const inner = nested < MOST_NESTED_SHELLS ? innerScript(pipeline, place, foresight) : undefined;
    if (inner !== undefined) {
      nested++;
      const [, ...filters] = pipeline.commands;
      const parts = await parseScript(`(\n${inner}\n)`);
      const { joint, isConditional } = pipeline;
      for (const part of parts) if (part.text !== '') part.commands.push(...filters);
      pending.unshift(...parts.map((part, index) => (index < 2 ? { ...part, joint, isConditional } : part)));
      continue;
    }
    const action = planPipeline(pipeline, place, foresight);
    actions.push(action);
    foresight.note({ edits: action.stages.flatMap(({ edits = [] }) => edits) });
    const [verb, ...args] = pipeline.commands[0]?.argv ?? [];
    const folder = args.find((arg) => !/^-./.test(arg)) ?? '~';
    if (verb === ENTER || verb === 'pushd') stack.push(place);
    if (verb === LEAVE || verb === 'popd') place = stack.pop() ?? place;
    if ((verb === 'cd' || verb === 'pushd') && !isMissing(folder))
      [place, previous] = [folder === '-' ? previous : moveTo(place, folder), place];
  }
  return { actions, place };
}

/** Of `bash -c`, of `bash` with a here-document, and of a shell script that the solver wrote. */
function innerScript({ commands: [command] }: Pipeline, place: Place, memory: Memory): string | undefined {
  if (!command || command.outputFile) return undefined;
  const [program = '', ...args] = unwrapped(command.argv);
  if (program.endsWith('.sh')) return memory.textOf(locate(place, program));
  if (!/^(ba|z|da)?sh$/.test(posix.basename(program))) return undefined;
  const operand = args.find((arg) => !arg.startsWith('-'));
  if (args.some((arg) => /^-\w*c$/.test(arg))) return operand;
  return operand === undefined ? command.input : memory.textOf(locate(place, operand));
}

function planPipeline({ commands, ...pipeline }: Pipeline, place: Place, memory: Memory): Action {
  let prints: readonly Printout[] = [];
  const stages = commands.map((command): Stage => {
    const meaning = meaningOf(command.argv, { input: inputOf(command, place) ?? prints, place, memory });
    const { outputFile: file } = command;
    const output = meaning.prints ?? [];
    const edits = file ? written(locate(place, file.name), output, file.appends) : [];
    prints = file && !/^\/dev\/(stdout|stderr|tty)$/.test(file.name) ? [] : output;
    return { ...meaning, argv: unwrapped(command.argv), edits: [...(meaning.edits ?? []), ...edits] };
  });
  return { ...pipeline, stages, prints, place };
}

function inputOf({ input, inputFile }: Command, place: Place): Printout[] | undefined {
  if (input !== undefined) return [{ kind: 'literal', text: input }];
  return inputFile === undefined ? undefined : sources([inputFile], { input: [], place });
}
