"""Prints, as JSON, what the processes of a run measured in the files that were asked for. It runs on Python 3.5."""

import filecmp
import glob
import json
import os
import re
import sys
from collections import defaultdict

with open(os.path.join(os.path.dirname(__file__), "order.json"), encoding="utf-8") as file:
    order = json.load(file)
sys.path.insert(0, order["tool"])

COPY = re.compile(r".*/(?:(?:site|dist)-packages(?:/[^/]+\.egg)?|build/lib[^/]*)(/.+)")
sources = {path: os.path.realpath(os.path.join(order["root"], path)) for path in order["paths"]}
stale = set()


def paths_of(measured):
    """The repository's files that this one is, or is an installed copy of."""
    same = [path for path, source in sources.items() if source == measured]
    copy = COPY.match(measured)
    if same or not copy or not os.path.isfile(measured):
        return same
    named = [path for path in sources if ("/" + path).endswith(copy.group(1)) and os.path.isfile(sources[path])]
    same = [path for path in named if filecmp.cmp(sources[path], measured, shallow=False)]
    stale.update([] if same else named)
    return same


def read_data(coverage):
    """The lines of each path, by context."""
    lines = defaultdict(lambda: defaultdict(set))
    for name in glob.glob(os.path.join(order["data"], "lines.*")):
        data = coverage.CoverageData(name)
        try:
            data.read()
            for measured in data.measured_files():
                for path in paths_of(measured):
                    for line, contexts in data.contexts_by_lineno(measured).items():
                        for context in contexts:
                            lines[path][context].add(line)
        except coverage.CoverageException as error:
            # A test may kill a process of its own while that one writes.
            print(error, file=sys.stderr)
    return lines


def describe(path, reporter, by_context):
    statements = reporter.lines()
    last_lines = {}
    for line in range(1, reporter.source().count("\n") + 2):
        for first in reporter.translate_lines([line]) & statements - {line}:
            last_lines[first] = line
    return {
        "path": path,
        "executable": sorted(statements),
        "lastLines": sorted(last_lines.items()),
        "byContext": [[name, sorted(reporter.translate_lines(ran) & statements)] for name, ran in by_context.items()],
    }


def noted(name):
    path = os.path.join(order["data"], name)
    if not os.path.exists(path):
        return None
    with open(path, encoding="utf-8") as file:
        return file.read()


def main():
    import coverage
    from coverage.python import PythonFileReporter

    settings = coverage.Coverage(None, config_file=False)
    # A line that says "no cover" still runs, or does not.
    settings.clear_exclude()
    lines = read_data(coverage)
    files, unparsed = [], []
    for path, source in sorted(sources.items()):
        if not os.path.isfile(source):
            continue
        try:
            files.append(describe(path, PythonFileReporter(source, settings), lines.get(path, {})))
        except (coverage.CoverageException, SyntaxError, ValueError):
            unparsed.append(path)
    summary = {
        "files": files,
        "unparsed": unparsed,
        "stale": sorted(stale - set(lines)),
        "wasStarted": noted("started") is not None,
        "wasDisplaced": noted("displaced") is not None,
        "failure": noted("failure"),
    }
    print(json.dumps(summary))


main()
