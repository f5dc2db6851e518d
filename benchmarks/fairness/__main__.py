import argparse
import json
import random
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import httpx2

from benchmarks.chatter import fact, remark, small_talk
from benchmarks.stack import Stack
from benchmarks.text_time.texts import prose

MOST = 3
LARGEST = 200_000
PAUSE = 0.3


@dataclass
class Times:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    statuses: Counter[int] = field(default_factory=Counter)

    def note(self, name: str, answer: httpx2.Response) -> None:
        self.seconds[name].append(answer.elapsed.total_seconds())
        self.statuses[answer.status_code] += 1


def converse(client: httpx2.Client, goes_on: Callable[[int], bool]) -> Times:
    """The same turns each time, five to a new person, so that only the load differs."""
    times, rng, turn, run = Times(), random.Random(0), 0, time.monotonic_ns()
    while goes_on(turn):
        person = f"person-{run}-{turn // 5}"
        body = {"session": person, "messages": [{"person": person, "text": fact(rng)}]}
        times.note("live message", answer := client.post("/messages/?wait=true", json=body))
        if answer.is_success and not answer.json()["processed"]:
            raise RuntimeError("A live message was never processed.")
        asked = {"session": person, "person": person, "text": small_talk(rng)}
        times.note("context", client.post("/context/", json=asked))
        time.sleep(PAUSE)
        turn += 1
    return times


def send_largest(client: httpx2.Client, times: Times, count: int) -> None:
    for number in range(count):
        message = {"person": "writer", "text": prose(LARGEST, random.Random(number))}
        body = {"session": "essays", "messages": [message]}
        times.note("largest message", client.post("/messages/", json=body))


def erase(client: httpx2.Client, times: Times) -> None:
    """A colleague posts in the person's channel for as long as it takes."""
    with ThreadPoolExecutor(1) as pool:
        erasure, rng = pool.submit(client.delete, "/people/leaver/", timeout=900), random.Random(0)
        while not erasure.done():
            body = {"session": "all", "messages": [{"person": "colleague", "text": remark(rng)}]}
            times.note("post in their channel", client.post("/messages/", json=body))
            time.sleep(1)
        times.note("erasure", erasure.result())
    if "My friend" in client.get("/memos/").text:
        raise RuntimeError("A memo outlived the erasure.")


def write_import(stack: Stack, rows: int) -> str:
    rng, path = random.Random(0), stack.folder / "history.jsonl"
    with path.open("w") as file:
        for row in range(rows):
            line = {"session": f"old-{row // 100}", "person": f"old-{row // 1000}"}
            print(json.dumps(line | {"id": f"m{row}", "text": remark(rng)}), file=file)
    return str(path)


def run(stack: Stack, options: argparse.Namespace) -> dict[str, Any]:
    with stack.client("busy") as busy, stack.client("calm") as calm:
        write = f"write('busy', 'leaver', 'all', {options.memos})"
        stack.manage("shell", "-c", f"from benchmarks.fairness.history import write; {write}")
        history, own = write_import(stack, options.import_rows), Times()
        converse(calm, lambda turn: turn < 5)
        usual = converse(calm, lambda turn: turn < options.turns)
        with ThreadPoolExecutor() as pool:
            loads: list[Future[Any]] = [
                pool.submit(send_largest, busy, own, options.largest),
                pool.submit(stack.manage, "import_history", history, "--workspace", "busy"),
                pool.submit(erase, busy, own),
            ]
            loaded = converse(calm, lambda _: not all(load.done() for load in loads))
            for load in loads:
                load.result()
        backlog = converse(calm, lambda turn: turn < options.turns)
        pending = busy.get("/status/").json()["pending"]
    phases = {"usual": usual, "during the requests": loaded, "during their jobs": backlog}
    return {
        "statuses": sum((times.statuses for times in phases.values()), own.statuses),
        **{name: figures(times, usual) for name, times in phases.items()},
        "the busy workspace": figures(own),
        "its jobs still pending": pending,
    }


def figures(times: Times, usual: Times | None = None) -> dict[str, dict[str, float]]:
    found = {}
    for name, taken in times.seconds.items():
        row = {"count": len(taken), "median": statistics.median(taken), "slowest": max(taken)}
        if usual:
            row["ratio"] = row["median"] / statistics.median(usual.seconds[name])
            row["p95 ratio"] = p95(taken) / p95(usual.seconds[name])
        found[name] = {key: round(value, 2) for key, value in row.items()}
    return found


def p95(taken: list[float]) -> float:
    return sorted(taken)[int(0.95 * (len(taken) - 1))]


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.fairness")
    parser.add_argument("--largest", type=int, default=20, help="messages of 200,000 characters")
    parser.add_argument("--import-rows", type=int, default=10_000)
    parser.add_argument("--memos", type=int, default=5000, help="of the person who is erased")
    parser.add_argument("--turns", type=int, default=40)
    options = parser.parse_args()
    with Stack() as stack:
        report = run(stack, options)
    for name, value in report.items():
        print(f"{name}: {json.dumps(value)}")
    during = [*report["during the requests"].values(), *report["during their jobs"].values()]
    return int(max(report["statuses"]) >= 300 or any(row["ratio"] > MOST for row in during))


sys.exit(main())
