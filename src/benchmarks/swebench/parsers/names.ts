import { django } from './django';
import { matplotlib, pytest, pytestWholeIds, pytestWithPaths, seaborn } from './pytest';
import type { Parser } from './result';
import { sympy } from './sympy';

const NAMES: readonly (readonly [Parser, ...string[]])[] = [
  [pytest, 'pytest', 'astroid', 'flask', 'marshmallow', 'pvlib', 'pyvista', 'sqlfluff', 'xarray'],
  [pytestWithPaths, 'pytest_options', 'pydicom', 'pylint', 'requests'],
  [pytestWholeIds, 'pytest_v2', 'astropy', 'scikit', 'sphinx'],
  [matplotlib, 'matplotlib'],
  [seaborn, 'seaborn'],
  [django, 'django'],
  [sympy, 'sympy'],
];

/** By a task's `log_parser`. */
export const PARSERS: ReadonlyMap<string, Parser> = new Map(
  NAMES.flatMap(([parser, ...names]) => names.map((name) => [`parse_log_${name}`, parser] as const)),
);
