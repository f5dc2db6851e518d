"""Import some people's messages, then ten times as many, and wait until all is processed."""

import argparse
import json
import random
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.chatter import remark
from benchmarks.processes import memory
from benchmarks.stack import Stack

MESSAGES_EACH = 50


def write_history(path: Path, people: int) -> None:
    rng = random.Random(people)
    with path.open("w") as file:
        for number in range(people * MESSAGES_EACH):
            row = {"session": f"s{number // 25}", "person": f"p{number // MESSAGES_EACH}"}
            print(json.dumps(row | {"text": remark(rng), "at": 1_700_000_000 + number}), file=file)


def measure(stack: Stack, people: int) -> tuple[float, float, float]:
    """Seconds until nothing is pending, and the peak MB of the service and of the importer."""
    workspace, path = f"people-{people}", stack.folder / "history.jsonl"
    write_history(path, people)
    service = importer = 0.0
    with stack.client(workspace) as client:
        started = time.monotonic()
        process = stack.spawn("import_history", str(path), "--workspace", workspace)
        while process.poll() is None or client.get("/status/").json()["pending"]:
            with suppress(psutil.NoSuchProcess):
                importer = max(importer, psutil.Process(process.pid).memory_info().rss / 1e6)
            client.post("/search/", json={"person": "p0", "query": "my sister"}).raise_for_status()
            service = max(service, memory(stack).resident)
            time.sleep(0.5)
    if process.returncode:
        raise RuntimeError(stack.output())
    return time.monotonic() - started, service, importer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=20)
    people = parser.parse_args().people
    with Stack() as stack:
        measure(stack, 1)  # Loads the models.
        for count in (people, 10 * people):
            seconds, service, importer = measure(stack, count)
            print(
                f"{count} people, {count * MESSAGES_EACH} messages: {seconds:.1f} s, "
                f"service {service:.0f} MB, importer {importer:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
