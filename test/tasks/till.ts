import assert from 'node:assert/strict';
import { type Project, projectTask } from '../real-runners/project-task';
import { commandLine } from '../support/command';
import { tempFolder } from '../support/folders';

export const PRICES = 'till/prices.py';
export const TAX = 'till/tax.py';

const BASE = `def total(prices):
    return sum(prices)


def label(cents):
    return "%d.%02d" % (
        cents // 100,
        cents % 10,
    )
`;

/** In prices.py it writes lines 1 and 4 to 9, and a part of the statement on 14. No test reaches 6 or 7. */
export const GOLD = {
  [PRICES]: `from till.tax import with_tax


def total(prices, taxed=False):
    if any(price < 0 for price in prices):
        message = "A price is below zero"  # pragma: no cover
        raise ValueError(message)
    if taxed:
        return with_tax(sum(prices))
    return sum(prices)


def label(cents):
    return "%d.%02d" % (
        cents // 100,
        cents % 100,
    )
`,
  [TAX]: 'def with_tax(cents):\n    return cents * 6 // 5\n',
};

const TESTS = `import subprocess
import sys

import pytest

from till.prices import total


@pytest.mark.parametrize("taxed, cents", [(True, 12), (False, 10)], ids=["with tax", "net"])
def test_total(taxed, cents):
    assert total([4, 6], taxed) == cents


def test_label_in_a_process():
    program = "from till.prices import label; print(label(142))"
    printed = subprocess.check_output([sys.executable, "-c", program], stderr=subprocess.STDOUT)
    assert printed == b"1.42\\n"


def test_empty():
    assert total([]) == 0
    assert "tools/coverage" not in getattr(sys.modules.get("coverage"), "__file__", "")
    assert not any("tools/coverage" in path for path in sys.path)
`;

/** As SWE-bench lists them, cut at a space. */
export const [TAXED, NET, LABEL, EMPTY] = [
  'test_total[with',
  'test_total[net]',
  'test_label_in_a_process',
  'test_empty',
].map((name) => `tests/test_prices.py::${name}`);

/** A small Python task whose gold has lines that no test reaches. Its own coverage settings would measure nothing. */
export function tillTask(project: Partial<Project> & Pick<Project, 'image'>, files = {}): Promise<string> {
  return projectTask({
    folder: tempFolder({
      '.coveragerc': '[run]\nomit = *\nbranch = True\n',
      'till/__init__.py': '',
      [PRICES]: BASE,
      'tests/test_prices.py': TESTS,
      ...files,
    }),
    hidden: /test_prices/,
    command: 'python -m pytest -rA tests/test_prices.py',
    ids: [TAXED, NET, LABEL],
    passToPass: [EMPTY],
    gold: GOLD,
    ...project,
  });
}

/** What gold's run must give, however the tests are started. */
export function assertTillOnGold(result): void {
  const { status, warnings, coverage } = result;
  assert.deepEqual([status, warnings], [0, []], JSON.stringify(result));
  const [prices, tax] = coverage.files;
  assert.deepEqual(
    [prices.added, prices.unreached],
    [
      [1, 4, 5, 6, 7, 8, 9, 14],
      [6, 7],
    ],
  );
  assert.deepEqual(prices.byTest, {
    [TAXED]: [5, 8, 9],
    [NET]: [5, 8, 10],
    [LABEL]: [1, 4, 13, 14],
    [EMPTY]: [5, 8, 10],
  });
  assert.deepEqual(tax.byTest, { [TAXED]: [2], [LABEL]: [1] });
  assert.deepEqual(coverage.reach, { added: 10, reached: 8, failToPass: 8, passToPass: 2, outsideTests: 0 });
}

/** An attempt, for the tests of one `describe`. */
export function attemptAt(dataset: () => Promise<string>) {
  const { run, json, home } = commandLine();
  const attempt = {
    home,
    id: '',
    folder: '',
    text: (command, ...words) => run([command, attempt.id, ...words]),
    json: (command, ...words) => json([command, attempt.id, ...words]),
  };
  before(async () => {
    const opened = await json(['open', await dataset(), '--no-editor']);
    assert.ok(opened.attempt, JSON.stringify(opened));
    Object.assign(attempt, { id: opened.attempt, folder: opened.folder });
  });
  after(() => attempt.id && run(['delete', attempt.id]));
  return attempt;
}
