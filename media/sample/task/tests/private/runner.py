"""Grades the pytest project in the current directory, to LoLBench's contract."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PRIVATE = Path(__file__).parent
MODE = os.environ.get("LOLBENCH_MODE", "eval")
SUITE = os.environ.get("LOLBENCH_SUITE", "orig")
SPEC = json.loads((PRIVATE / "spec.json").read_text())

GROUPS = {"f2p": "fail_to_pass", "p2p": "pass_to_pass"}
LIST_SUFFIXES = {"orig": [""], "aug": ["_aug"], "union": ["", "_aug"]}
CANDIDATES = {
    "eval": "/in/solution.patch",
    "validate_pre": None,
    "validate_post": "/solution/solution.patch",
}
HIDDEN_PATCHES = {
    "eval_tests.patch": "eval_patch_apply_failure",
    "eval_tests_aug.patch": "eval_aug_patch_apply_failure",
}
# Worst first: a parametrized test takes the worst outcome of its cases.
COUNTERS = {
    "FAILED": "failed",
    "ERROR": "errored",
    "SKIPPED": "skipped",
    "PASSED": "passed",
}


def git(*args, quiet=False):
    return (
        subprocess.run(["git", *args], capture_output=quiet, check=False).returncode
        == 0
    )


def read_list(name):
    lines = (PRIVATE / f"{name}.txt").read_text().splitlines()
    return [line.strip() for line in lines if line.strip()]


def selected(group):
    return [
        test for suffix in LIST_SUFFIXES[SUITE] for test in read_list(group + suffix)
    ]


def lists_match_spec():
    return all(
        read_list(group) == SPEC[key]
        and read_list(f"{group}_aug") == SPEC["augmented"][key]
        for group, key in GROUPS.items()
    )


def restore_hidden_paths():
    """Discards the candidate's changes wherever the hidden tests go."""
    for name in HIDDEN_PATCHES:
        patch = (PRIVATE / name).read_text()
        for sides in re.findall(r"^diff --git a/(.+) b/(.+)$", patch, re.MULTILINE):
            for path in set(sides):
                restored = git("checkout", "HEAD", "--", path, quiet=True)
                if not restored and os.path.isfile(path):
                    os.remove(path)


def set_up():
    """Puts the candidate and the hidden tests in place. Returns what went wrong."""
    if MODE not in CANDIDATES or not lists_match_spec():
        print("The mode is unknown, or the test lists differ from spec.json.")
        return "harness_error"
    if not git("reset", "--quiet", "--hard"):
        return "harness_error"
    if CANDIDATES[MODE] and not git("apply", CANDIDATES[MODE]):
        return "patch_apply_failure"
    restore_hidden_paths()
    for name, failure in HIDDEN_PATCHES.items():
        wanted = name == "eval_tests.patch" or SUITE != "orig"
        if wanted and not git("apply", PRIVATE / name):
            return failure
    return None


def run_pytest(tests):
    """Returns the outcomes of each test's cases."""
    options = ["-vv", "--tb=short", "-p", "no:cacheprovider", "-p", "record_outcomes"]
    with (
        tempfile.NamedTemporaryFile("r") as record,
        open("/workspace/.pytest.log", "a") as log,
    ):
        subprocess.run(
            [sys.executable, "-m", "pytest", *options, *tests],
            env={
                **os.environ,
                "PYTHONPATH": str(PRIVATE),
                "OUTCOMES_FILE": record.name,
            },
            stdout=log,
            stderr=subprocess.STDOUT,
            check=False,
        )
        outcomes = {}
        for case, outcome in map(json.loads, record):
            outcomes.setdefault(case.partition("[")[0], set()).add(outcome)
        return outcomes


def grade(tests, outcomes):
    buckets = {outcome: [] for outcome in COUNTERS}
    for test in tests:
        seen = outcomes.get(test, {"ERROR"})
        buckets[next(outcome for outcome in COUNTERS if outcome in seen)].append(test)
    return buckets


def count(buckets):
    counts = {COUNTERS[outcome]: len(tests) for outcome, tests in buckets.items()}
    return {**counts, "total": sum(counts.values())}


def write_report(name, report):
    Path("/out", f"{name}_report.json").write_text(json.dumps(report, indent=2) + "\n")


def main():
    failure = set_up()
    graded = {}
    # One run per group, so that a new test file that cannot be imported spares the rest.
    for group in GROUPS:
        tests = selected(group)
        graded[group] = grade(tests, run_pytest(tests) if tests and not failure else {})

    counts = {group: count(buckets) for group, buckets in graded.items()}
    summary = {
        "instance_id": SPEC["instance_id"],
        "suite": SUITE,
        "applied": failure not in ("harness_error", "patch_apply_failure"),
        "build": {"status": "skipped" if failure else "ok"},
        "resolved": all(each["passed"] == each["total"] for each in counts.values()),
    }
    errors = [failure] if failure else []
    write_report("agent", {**summary, **counts, "error_categories": errors})
    if not failure:
        write_report("grader", {**summary, **graded, "mode": MODE})


if __name__ == "__main__":
    main()
