import { BenchError } from '../../model/errors';
import type { Obstacle, Row } from '../../model/task';
import type { HubSplit } from '../benchmark';

/** Before version 5 the harness derived these from the repository and its version. */
const SCORING_COLUMNS = ['image', 'eval_script', 'log_parser', 'eval_type'];

/** The evaluation script has both written into it, so it fits no row in which they differ. */
const SCRIPTED_COLUMNS = ['base_commit', 'test_patch'];

const FULL = 'SWE-bench/SWE-bench';

const TEST_REPOS = [
  'astropy/astropy',
  'django/django',
  'matplotlib/matplotlib',
  'mwaskom/seaborn',
  'pallets/flask',
  'psf/requests',
  'pydata/xarray',
  'pylint-dev/pylint',
  'pytest-dev/pytest',
  'scikit-learn/scikit-learn',
  'sphinx-doc/sphinx',
  'sympy/sympy',
];
const DEV_REPOS = [
  'marshmallow-code/marshmallow',
  'pvlib/pvlib-python',
  'pydicom/pydicom',
  'pylint-dev/astroid',
  'pyvista/pyvista',
  'sqlfluff/sqlfluff',
];

export function lackedColumns(row: Row): string[] {
  return SCORING_COLUMNS.filter((column) => !row[column]);
}

/** The small subsets come before the full set that holds them. */
export function currentSplits(repo: string): HubSplit[] {
  const splits = (split: string, ...subsets: string[]): HubSplit[] =>
    subsets.map((subset) => ({ dataset: FULL + subset, split }));
  if (TEST_REPOS.includes(repo)) return splits('test', '_Verified', '_Lite', '');
  if (DEV_REPOS.includes(repo)) return splits('dev', '_Lite', '');
  return [...splits('test', '_Multilingual', '_Multimodal'), ...splits('dev', '_Multimodal')];
}

export function classicObstacle(id: string, repo: string, lacked: readonly string[]): Obstacle | undefined {
  if (lacked.length === 0) return undefined;
  const sources = currentSplits(repo).map(({ dataset, split }) => `${dataset} (${split})`);
  return {
    code: 'classic-row',
    message: `${id} cannot be scored: its row lacks ${lacked.join(', ')}, as rows from before SWE-bench 5 do.`,
    remedy: `Take the task from the current dataset on the Hub, or copy ${lacked.join(', ')} from its row there. Look in ${sources.join(', ')}.`,
  };
}

/** The row keeps all that it has, its lists of tests included. */
export function completedRow(row: Row, current: Row): Row {
  const id = String(row.instance_id);
  const changed = SCRIPTED_COLUMNS.filter((column) => row[column] && row[column] !== current[column]);
  if (changed.length > 0) {
    const message = `${id} was not completed: its current row has another ${changed.join(' and ')}, and would run other tests.`;
    throw new BenchError('row-differs', message, {
      remedy: `Take the task from the current dataset, or give your row its own ${lackedColumns(row).join(', ')}.`,
    });
  }
  return { ...row, ...Object.fromEntries(lackedColumns(row).map((column) => [column, current[column]])) };
}
