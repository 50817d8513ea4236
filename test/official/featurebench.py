"""Scores one candidate with the official harness. The folder given holds input.json, and gains output.json."""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from featurebench.harness.run_evaluation import run_instance
from featurebench.harness.utils import preprocess_hf_patch

folder = Path(sys.argv[1])
given = json.loads((folder / "input.json").read_text(encoding="utf-8"))
row, patch = given["row"], given["patch"]
if patch is None:
    patch = preprocess_hf_patch(row["patch"], row["FAIL_TO_PASS"])

instance_id = row["instance_id"]
instance = pd.Series({**row, "level": int(instance_id[-1])})
started = time.monotonic()
result = run_instance(
    instance, {"instance_id": instance_id, "model_patch": patch}, folder
)
output = {
    "report": result["report"][instance_id],
    "logs": sorted(path.name for path in folder.glob("eval_outputs/*/*/test_output*")),
    "seconds": time.monotonic() - started,
}
(folder / "output.json").write_text(json.dumps(output), encoding="utf-8")
