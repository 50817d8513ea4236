"""Parses and grades logs with the official package. The folder given holds input.json, and gains output.json."""

import json
import sys
from pathlib import Path

from swebench.harness.grading import get_eval_report
from swebench.harness.log_parsers import PARSER_REGISTRY
from swebench.harness.utils import make_test_spec

folder = Path(sys.argv[1])
log_file = folder / "test_output.txt"


def unless_it_crashes(compute):
    try:
        return compute()
    except IndexError:
        return None


def examine(row, log):
    spec = make_test_spec({**row, "version": "1"})
    prediction = {"instance_id": spec.instance_id, "model_patch": "a patch"}
    parser = PARSER_REGISTRY[spec.log_parser]
    log_file.write_bytes(log.encode())
    return {
        "statuses": unless_it_crashes(
            lambda: list(parser(log_file.read_text(), spec).items())
        ),
        "report": unless_it_crashes(
            lambda: get_eval_report(spec, prediction, log_file, True)[spec.instance_id]
        ),
    }


cases = json.loads((folder / "input.json").read_text())
output = {
    "parsers": [
        name
        for name, parser in PARSER_REGISTRY.items()
        if parser.__module__.endswith(".python")
    ],
    "answers": [examine(**case) for case in cases],
}
(folder / "output.json").write_text(json.dumps(output))
