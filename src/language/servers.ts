import { z } from 'zod';
import { BenchError } from '../model/errors';
import { SCRATCH_FOLDER } from '../tools/folder';
import { type Tool, TY } from '../tools/pins';
import type { Platform } from '../tools/platform';
import { tySettings } from './python';

export type Settings = Readonly<Record<string, unknown>>;

export interface Server {
  readonly name: string;
  /** The editor's language ids. */
  readonly languages: readonly string[];
  /** With a `tool`, the program is a path inside it. */
  readonly command: readonly string[];
  readonly tool?: Tool;
  /** Succeeds in an image that has this server. Without one, the server is expected to be there. */
  readonly probe?: readonly string[];
  /** By section, as the server asks for them. It never sees the editor's own. */
  readonly settings?: (platform: Platform) => Settings;
  readonly initializationOptions?: unknown;
}

// A server must leave the task's build output, lock files and downloaded packages as they are.
const RUST_ANALYZER = { cargo: { targetDir: `${SCRATCH_FOLDER}/cargo`, extraArgs: ['--locked'] } };
const OFFLINE = { offline: { enabled: true } };
const JDTLS = {
  java: {
    autobuild: { enabled: false },
    import: { generatesMetadataFilesAtProjectRoot: false, maven: OFFLINE, gradle: OFFLINE },
  },
};

const KNOWN: readonly Server[] = [
  { name: 'ty', languages: ['python'], tool: TY, command: [TY.program, 'server'], settings: tySettings },
  {
    name: 'rust-analyzer',
    languages: ['rust'],
    command: ['env', 'CARGO_NET_OFFLINE=true', 'rust-analyzer'],
    // rustup has a program of this name even where the component is not installed.
    probe: ['rust-analyzer', '--version'],
    settings: () => ({ 'rust-analyzer': RUST_ANALYZER }),
    initializationOptions: RUST_ANALYZER,
  },
  {
    name: 'gopls',
    languages: ['go'],
    command: ['env', `GOCACHE=${SCRATCH_FOLDER}/go-build`, 'GOPROXY=off', 'gopls'],
    probe: ['gopls', 'version'],
  },
  {
    name: 'clangd',
    languages: ['c', 'cpp'],
    // The index would be written into the repository.
    command: ['clangd', '--background-index=false', '--log=error'],
    probe: ['clangd', '--version'],
  },
  {
    name: 'jdtls',
    languages: ['java'],
    command: [
      ...[
        'jdtls',
        '-data',
        `${SCRATCH_FOLDER}/jdtls`,
        '-configuration',
        `${SCRATCH_FOLDER}/jdtls-configuration`,
      ],
      '--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false',
    ],
    probe: ['sh', '-c', 'command -v jdtls'],
    settings: () => JDTLS,
    initializationOptions: { settings: JDTLS },
  },
];

const choiceSchema = z.union([
  z.literal(false),
  z.strictObject({
    command: z.array(z.string()).min(1).optional(),
    settings: z.record(z.string(), z.unknown()).optional(),
    initializationOptions: z.unknown().optional(),
  }),
]);

/** The server for a language, given the user's `benchside.languageServers`. */
export function serverFor(language: string, choices: Settings): Server | undefined {
  const known = KNOWN.find(({ languages }) => languages.includes(language));
  if (!Object.hasOwn(choices, language)) {
    return known && { ...known, languages: known.languages.filter((id) => !Object.hasOwn(choices, id)) };
  }
  const { data: choice } = choiceSchema.safeParse(choices[language]);
  if (choice === false) return undefined;
  const base: Omit<Server, 'languages'> | undefined = choice?.command
    ? { name: choice.command[0]?.split('/').at(-1) ?? language, command: choice.command }
    : known;
  if (!choice || !base) {
    throw new BenchError(
      'bad-setting',
      `benchside.languageServers has a malformed entry for "${language}".`,
      {
        remedy: 'Make it false, or an object such as { "command": ["server", "--stdio"] }.',
      },
    );
  }
  return {
    ...base,
    languages: [language],
    settings: (platform) => merged(base.settings?.(platform), choice.settings ?? {}) as Settings,
    initializationOptions: merged(base.initializationOptions, choice.initializationOptions),
  };
}

export function isObject(value: unknown): value is Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function merged(ours: unknown, theirs: unknown): unknown {
  if (!isObject(ours) || !isObject(theirs)) return theirs === undefined ? ours : theirs;
  const keys = Object.keys({ ...ours, ...theirs });
  return Object.fromEntries(keys.map((key) => [key, merged(ours[key], theirs[key])]));
}
