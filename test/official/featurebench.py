"""Scores one candidate with the official harness, which leaves its output in the folder given.

The folder holds row.json, run_metadata.json, and output.jsonl unless gold is meant.
It gains outcome.json.
"""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from featurebench.harness.run_evaluation import run_instance
from featurebench.harness.utils import get_predictions_from_file, preprocess_hf_patch

folder = Path(sys.argv[1])
row = json.loads((folder / "row.json").read_text(encoding="utf-8"))
instance_id = row["instance_id"]
if (folder / "output.jsonl").exists():
    [prediction] = get_predictions_from_file(folder / "output.jsonl")
else:
    gold = preprocess_hf_patch(row["patch"], row["FAIL_TO_PASS"])
    prediction = {"instance_id": instance_id, "model_patch": gold}

instance = pd.Series({**row, "level": int(instance_id[-1])})
metadata = json.loads((folder / "run_metadata.json").read_text(encoding="utf-8"))
started = time.monotonic()
result = run_instance(instance, prediction, folder, white=metadata["white_box"])
output = {
    "report": result["report"][instance_id],
    "logs": sorted(path.name for path in folder.glob("eval_outputs/*/*/test_output*")),
    "seconds": time.monotonic() - started,
}
(folder / "outcome.json").write_text(json.dumps(output), encoding="utf-8")
