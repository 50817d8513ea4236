"""Writes reward.json. The argument is the runner's exit status, or "not-run"."""

import json
import sys
from pathlib import Path

REPORT = Path("/out/agent_report.json")


def pass_rate(counts):
    return counts["passed"] / counts["total"] if counts and counts["total"] else 0


def main(status):
    report = json.loads(REPORT.read_text()) if REPORT.exists() else {}
    resolved = report.get("resolved", False)
    rewards = {
        "reward": resolved,
        "resolved": resolved,
        "applied": report.get("applied", False),
        "build_ok": report.get("build") == {"status": "ok"},
        "harness_ok": status == "not-run" or (status == "0" and bool(report)),
        "f2p_pass_rate": pass_rate(report.get("f2p")),
        "p2p_pass_rate": pass_rate(report.get("p2p")),
    }
    text = json.dumps({name: float(value) for name, value in rewards.items()}, indent=2)
    Path("/logs/verifier/reward.json").write_text(text + "\n")
    print(f"Reward: {int(resolved)}")


if __name__ == "__main__":
    main(sys.argv[1])
