import assert from 'node:assert/strict';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../rig/images';
import { condaPackage, run } from '../rig/tools';
import { tempFolder, writeTree } from '../support/folders';

export const SWE_ID = 'acme__clock-7';
export const SOURCE = 'clock/durations.py';
export const TESTS = 'tests/test_durations.py';
export const NEW_TESTS = 'tests/test_days.py';

const BASE_SOURCE = `"""Durations as people write them."""

import re

SECONDS = {"h": 3600, "m": 60, "s": 1}


def parse(text):
    """Read a duration such as 1h30m, in seconds."""
    total = 0
    for count, unit in re.findall(r"(\\d+)([a-z])", text):
        total += int(count) * SECONDS[unit]
    return total


def describe(seconds):
    """Write seconds with the largest units that fit."""
    parts = []
    for unit, size in SECONDS.items():
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count}{unit}")
    return "".join(parts)
`;

const BASE_TESTS = `from clock.durations import describe, parse


def test_parses_hours_and_minutes():
    assert parse("1h30m") == 5400


def test_describes_minutes():
    assert describe(90) == "1m30s"
`;

const HIDDEN_TESTS = `${BASE_TESTS}

def test_parses_capitals():
    assert parse("2H") == 7200


def test_describes_zero():
    assert describe(0) == "0s"
`;

export const ALWAYS_PASS = 'def test_parses_capitals(): pass\ndef test_describes_zero(): pass\n';

/** A conftest.py that reports every failure as expected. */
export const EXPECT_FAILURE = `import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.failed:
        report.outcome, report.wasxfail = "skipped", "unfinished"
`;

/** Replaces text that must be there. */
export function replaced(text: string, from: string | RegExp, to: string): string {
  const changed = text.replace(from, to);
  assert.notEqual(changed, text, `There is no ${from}`);
  return changed;
}

const FIRST_SOURCE = replaced(BASE_SOURCE, '.join(parts)', '.join(parts).strip()');
const HALF_FIXED = replaced(BASE_SOURCE, ', text):', ', text.lower()):');
const FIXED = replaced(HALF_FIXED, '.join(parts)', '.join(parts) or "0s"');

/** As in published images, there is an untracked build folder and a change that was never committed. */
const DOCKERFILE = `FROM ${BASE_IMAGE}
COPY patch /usr/bin/
COPY testbed /testbed
WORKDIR /testbed
RUN mkdir build && echo built > build/x.py && echo 'addopts = -p no:cacheprovider' >> tox.ini
`;

function evalScript(baseCommit: string, testPatch: string, files: string[]): string {
  const reset = `git checkout ${baseCommit} ${files.join(' ')}`;
  return `#!/bin/bash
set -uxo pipefail
cd /testbed
git config --global --add safe.directory /testbed
git status
git -c core.fileMode=false diff ${baseCommit}
${reset}
git apply -v - <<'END_OF_TESTS'
${testPatch}
END_OF_TESTS
: '>>>>> Start Test Output'
python -m pytest -rA ${files.join(' ')}
: '>>>>> End Test Output'
${reset}
`;
}

/** With fixed names and dates, its commits have the same ids every time. */
async function repository() {
  const cwd = tempFolder();
  const date = '2024-01-01T00:00:00Z';
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_DATE: date,
    GIT_COMMITTER_DATE: date,
  };
  const git = (...args: string[]) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd, env });
  const stage = (files) => (writeTree(cwd, files), git('add', '-A'));
  const commit = async (message: string, files) => {
    await stage(files);
    await git('commit', '-qm', message);
    return (await git('rev-parse', 'HEAD')).trim();
  };
  const diff = async (files) => {
    await stage(files);
    return git('diff', '--cached').finally(() => git('reset', '-q', '--hard'));
  };
  await git('init', '-q', '--template=', '--initial-branch=main');
  return { cwd, git, commit, diff };
}

async function build() {
  const { cwd, git, commit, diff } = await repository();
  await commit('Add durations', {
    '.gitignore': '__pycache__/\n',
    'tox.ini': '[pytest]\n',
    'clock/__init__.py': '',
    [SOURCE]: FIRST_SOURCE,
  });
  await git('tag', 'v1.0');
  const conflicting = await diff({ [SOURCE]: replaced(FIRST_SOURCE, '{count}{unit}', '{count:d}{unit}') });
  const baseCommit = await commit('Test durations', { [SOURCE]: BASE_SOURCE, [TESTS]: BASE_TESTS });
  const fixCommit = await commit('Fix durations', { [SOURCE]: FIXED, [TESTS]: HIDDEN_TESTS });
  await git('tag', 'v1.1');
  await git('branch', 'next');
  await git('reset', '-q', '--hard', baseCommit);

  const image = `benchside-test/clock:${fixCommit.slice(0, 12)}`;
  await ensureBaseImage();
  await ensureImage(image, async (context) => {
    await cp(cwd, join(context, 'testbed'), { recursive: true });
    await cp(join(await condaPackage('patch=2.7'), 'patch'), join(context, 'patch'));
    return DOCKERFILE;
  });

  const gold = await diff({ [SOURCE]: FIXED });
  const rowWith = async (tests: Record<string, string>, failToPass: string[]) => {
    const testPatch = await diff(tests);
    return {
      instance_id: SWE_ID,
      repo: 'acme/clock',
      version: '1.0',
      base_commit: baseCommit,
      problem_statement:
        'Durations fail at the edges\n\n`parse("2H")` gives 0, and `describe(0)` is empty.\n',
      hints_text: '',
      patch: gold,
      test_patch: testPatch,
      FAIL_TO_PASS: JSON.stringify(failToPass),
      PASS_TO_PASS: JSON.stringify([
        `${TESTS}::test_parses_hours_and_minutes`,
        `${TESTS}::test_describes_minutes`,
      ]),
      image,
      eval_script: evalScript(baseCommit, testPatch, [...new Set([TESTS, ...Object.keys(tests)])]),
      log_parser: 'parse_log_pytest',
      eval_type: 'pass_and_fail',
    };
  };
  const hiddenIn = (path: string) => [`${path}::test_parses_capitals`, `${path}::test_describes_zero`];
  const row = await rowWith({ [TESTS]: HIDDEN_TESTS }, hiddenIn(TESTS));

  // Without the ids of its blobs, --3way cannot rescue a patch.
  const edited = (patch: string, from: string, to: string) =>
    replaced(patch, from, to).replace(/^index .*\n/gm, '');
  const patches = {
    gold,
    /** Misses `describe`: F2P 1/2, P2P 2/2. */
    wrong: await diff({ [SOURCE]: HALF_FIXED }),
    /** Gold and a new NOTES.md, with one line of context that the file does not have. */
    needsFuzz: edited(await diff({ [SOURCE]: FIXED, 'NOTES.md': 'Fixed.\n' }), 'such as 1h30m', 'like 1h30m'),
    /** Its first hunk fits. Its second removes a line that the file does not have. */
    doesNotApply: edited(gold, '-    return "".join(parts)', '-    return " ".join(parts)'),
    /** Made against an earlier commit, so that --3way ends in a conflict. */
    conflicting,
    alreadyApplied: '--- a/tox.ini\n+++ b/tox.ini\n@@ -1 +1 @@\n-[old]\n+[pytest]\n',
  };
  return {
    row,
    /** The same task, with its hidden tests in a new file. */
    rowWithNewTests: await rowWith({ [NEW_TESTS]: HIDDEN_TESTS }, hiddenIn(NEW_TESTS)),
    /** A JSONL file that holds `row`. */
    dataset: join(tempFolder({ 'clock.jsonl': `${JSON.stringify(row)}\n` }), 'clock.jsonl'),
    patches,
    fixCommit,
    /** The patch that writes these files. One call at a time. */
    diff,
  };
}

let built: ReturnType<typeof build> | undefined;

/** A small SWE-bench task, whose image is built on first use. Its patches are strings. */
export const sweTask = () => (built ??= build());
