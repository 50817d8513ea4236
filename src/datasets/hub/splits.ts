// Which files make up each split, as the Hub's "Data files configuration" pages define it.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { z } from 'zod';
import { append } from '../../model/multimap';

/** Paths by split. A split of any configuration but the default is named `configuration/split`. */
type Splits = ReadonlyMap<string, readonly string[]>;

const DEFAULT_SPLIT = 'train';

/** In order of preference, for a repository that publishes the same rows in several. */
const FORMATS = [/\.parquet$/, /\.(jsonl|ndjson)$/, /\.json$/, /\.(parquet|jsonl?|ndjson)(\.gz)?$/i];
const NOT_DATA = /(^|\/)(\.|__[^/]*\/|(config|dataset_infos?|dataset_dict)\.json$)/;

const KEYWORDS = {
  train: 'train|training',
  validation: 'validation|valid|val|dev',
  test: 'test|testing|eval|evaluation',
};

const globs = z.union([
  z
    .string()
    .min(1)
    .transform((glob) => [glob]),
  z.array(z.string().min(1)),
]);
const card = z.object({
  configs: z.array(
    z.object({
      config_name: z.coerce.string().default('default'),
      default: z.boolean().optional(),
      data_dir: z.string().default('.'),
      data_files: z
        .union([
          globs.transform((path) => [{ split: DEFAULT_SPLIT, path }]),
          z.array(z.object({ split: z.coerce.string(), path: globs })),
        ])
        .optional(),
    }),
  ),
});
type Config = z.infer<typeof card>['configs'][number];

export function splitsOf(paths: readonly string[], readme: string): Splits {
  const data = paths
    .filter((path) => FORMATS.some((format) => format.test(path)) && !NOT_DATA.test(path))
    .sort();
  const configs = configsIn(readme);
  const main =
    configs.find((config) => config.default) ??
    configs.find((config) => config.config_name === 'default' || configs.length === 1);
  const declared = configs.flatMap((config) =>
    splitsIn(config, data).map(
      ([split, files]) => [config === main ? split : `${config.config_name}/${split}`, files] as const,
    ),
  );
  return new Map(
    (configs.length > 0 ? declared : splitsByName(data)).filter(([, files]) => files.length > 0),
  );
}

/** A card that cannot be understood declares nothing, which leaves the file names to go by. */
function configsIn(readme: string): Config[] {
  const frontMatter = /^\s*---[ \t]*\r?\n(.*?)\r?\n---/s.exec(readme)?.[1] ?? '';
  try {
    return card.parse(parse(frontMatter, { logLevel: 'error' })).configs;
  } catch {
    return [];
  }
}

function splitsIn(
  { data_dir: folder, data_files: declared }: Config,
  data: readonly string[],
): [string, string[]][] {
  const matching = (patterns: readonly string[]): string[] => {
    const matches = picomatch(patterns.map((pattern) => posix.join(folder, pattern)));
    return data.filter((path) => matches(path));
  };
  return declared?.map(({ split, path }) => [split, matching(path)]) ?? splitsByName(matching(['**']));
}

/** The first convention that any file follows decides: numbered shards, folder names, then file names. */
function splitsByName(data: readonly string[]): [string, string[]][] {
  const format = FORMATS.find((pattern) => data.some((path) => pattern.test(path)));
  const conventions = [
    (path: string) => /^data\/([^/]+)-\d{5}-of-\d{5}[^/]*$/.exec(path)?.[1],
    (path: string) => keywordIn(posix.dirname(path)),
    (path: string) => keywordIn(posix.basename(path)),
    () => DEFAULT_SPLIT,
  ];
  for (const splitOf of conventions) {
    const splits = new Map<string, string[]>();
    for (const path of data.filter((candidate) => format?.test(candidate))) {
      const split = splitOf(path);
      if (split) append(splits, split, path);
    }
    if (splits.size > 0) return [...splits];
  }
  return [];
}

function keywordIn(name: string): string | undefined {
  const words = name.split(/[-._ \d/]/);
  return Object.entries(KEYWORDS).find(([, keywords]) =>
    keywords.split('|').some((word) => words.includes(word)),
  )?.[0];
}
