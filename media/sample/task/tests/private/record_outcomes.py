"""A pytest plugin that appends each outcome to a file, so that a crash loses none."""

import json
import os


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        broken_fixture = report.failed and report.when != "call"
        outcome = "ERROR" if broken_fixture else report.outcome.upper()
        with open(os.environ["OUTCOMES_FILE"], "a") as outcomes:
            print(json.dumps([report.nodeid, outcome]), file=outcomes)
