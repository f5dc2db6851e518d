"""Import a small file and a large one, with no worker, and compare the importer's peak memory."""

import argparse
import json
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.chatter import remark
from benchmarks.stack import Stack

SMALL_MB = 20
MOST_GROWTH = 1.25


def write_history(path: Path, megabytes: int) -> int:
    """An app's log, with no ids: sessions take turns, and each answer carries its 10 KB prompt."""
    rng, rows = random.Random(0), 0
    prompt = " ".join(remark(rng) for _ in range(200))
    with path.open("w") as file:
        while file.tell() < megabytes * 10**6:
            session = rows // 2000 * 10 + rows // 2 % 10
            row = {"session": f"s{session}", "person": f"p{session // 5}", "text": remark(rng)}
            answer = " ".join(remark(rng) for _ in range(6))
            reply = row | {"role": "assistant", "text": answer, "metadata": {"prompt": prompt}}
            for line in (row, reply):
                print(json.dumps(line | {"at": 1_700_000_000 + rows}), file=file)
                rows += 1
    return rows


def measure(stack: Stack, megabytes: int) -> dict[str, float]:
    rows = write_history(path := stack.folder / "history.jsonl", megabytes)
    started, peak, cpu = time.monotonic(), 0, 0.0
    with stack.spawn("import_history", str(path), "--workspace", f"{megabytes} MB") as importer:
        process = psutil.Process(importer.pid)
        while importer.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.1)
    if importer.returncode or f" {rows:,} messages." not in stack.output():
        raise RuntimeError(f"The import failed:\n{stack.output()}")
    return {
        "file_mb": megabytes,
        "messages": rows,
        "peak_rss_mb": round(peak / 1e6),
        "cpu_seconds": round(cpu),
        "seconds": round(time.monotonic() - started),
    }


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.large_import", description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    sizes = (SMALL_MB, parser.parse_args().megabytes)
    stack = Stack()  # It is never started: each command runs the database for as long as it needs.
    try:
        stack.key()  # Migrating would add to the first peak.
        small, large = (measure(stack, megabytes) for megabytes in sizes)
    finally:
        stack.__exit__()
    growth = large["peak_rss_mb"] / small["peak_rss_mb"]
    print(json.dumps({"small": small, "large": large, "growth": round(growth, 2)}, indent=2))
    return int(growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
