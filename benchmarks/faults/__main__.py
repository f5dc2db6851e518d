import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from benchmarks.faults import deployments
from benchmarks.faults.run import run

SECONDS_TO_RESUME = 30

parser = argparse.ArgumentParser("python -m benchmarks.faults")
parser.add_argument("--redis", action="store_true", help="two web servers and workers on Redis")
parser.add_argument("--messages", type=int, default=5000)
parser.add_argument("--rounds", type=int, default=4, help="how often each fault strikes")
parser.add_argument("--disk", type=Path, help="a small, empty file system to run on and fill")
options = parser.parse_args()

with (deployments.on_redis if options.redis else deployments.embedded)(options.disk) as deployment:
    report = run(deployment, messages=options.messages, rounds=options.rounds)
print(json.dumps(asdict(report)))
slowest = max(map(max, report.seconds_to_resume.values()))
sys.exit(bool(report.problems) or slowest > SECONDS_TO_RESUME)
