"""Many clients at once; then how long a live message waits behind a large import."""

import argparse
import json
import random
import statistics
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx2

from benchmarks.chatter import fact, remark, small_talk
from benchmarks.processes import Memory, memory
from benchmarks.stack import Stack, wait_until

LIVE_SECONDS = 5
Sample = tuple[str, str, float]


def converse(stack: Stack, number: int, until: float) -> list[Sample]:
    """One person's requests, back to back: (route, status, seconds) for each."""
    rng, person, samples = random.Random(number), f"person-{number}", []
    with stack.client() as client:
        while time.monotonic() < until:
            for route, body in _turn(rng, person):
                started = time.monotonic()
                try:
                    status = str(client.post(route, json=body).status_code)
                except httpx2.TransportError as error:
                    status = type(error).__name__
                samples.append((route, status, time.monotonic() - started))
    return samples


def _turn(rng: random.Random, person: str) -> list[tuple[str, dict[str, Any]]]:
    text = remark(rng)
    turn: list[tuple[str, dict[str, Any]]] = [
        ("/messages/", {"session": person, "messages": [{"person": person, "text": text}]}),
        ("/context/", {"person": person, "session": person, "text": small_talk(rng)}),
        ("/search/", {"person": person, "query": small_talk(rng)}),
    ]
    if rng.random() < 0.1:
        turn.append(("/memos/", {"person": person, "text": fact(rng)}))
    return turn


def soak(stack: Stack, *, clients: int, seconds: float) -> dict[str, Any]:
    until = time.monotonic() + seconds
    sizes: list[Memory] = []
    with ThreadPoolExecutor(clients) as pool:
        conversations = pool.map(lambda number: converse(stack, number, until), range(clients))
        while time.monotonic() < until:
            sizes.append(memory(stack))
            time.sleep(3)
        samples = [sample for conversation in conversations for sample in conversation]
    times = defaultdict(list)
    for route, _, taken in samples:
        times[route].append(taken)
    with stack.client() as client:
        left = client.get("/status/").json()
    return {
        "statuses": Counter(status for _, status, _ in samples),
        "requests_a_second": round(len(samples) / seconds, 1),
        "median_seconds": {route: round(statistics.median(t), 2) for route, t in times.items()},
        "status_at_end": left,
        "peak_resident_mb": round(max(size.resident for size in sizes)),
        "peak_summed_rss_mb": round(max(size.summed for size in sizes)),
    }


def live_during_import(stack: Stack, *, rows: int) -> dict[str, Any]:
    rng, history = random.Random(0), stack.folder / "history.jsonl"
    with history.open("w") as file:
        for row in range(rows):
            line = {"session": f"old-{row // 100}", "person": f"old-{row // 1000}"}
            print(json.dumps(line | {"id": f"m{row}", "text": remark(rng)}), file=file)
    with stack.client() as client:
        stack.settle(client)
        with stack.spawn("import_history", str(history), "--workspace", "default") as importer:
            try:
                wait_until(lambda: _pending(client) > 500, "the import", timeout=600)
                waits = [_time_live_message(client, fact(rng)) for _ in range(20)]
                backlog = _pending(client)
            finally:
                importer.terminate()
    return {
        "median_seconds": round(statistics.median(waits), 2),
        "slowest_seconds": round(max(waits), 2),
        "jobs_still_pending": backlog,
    }


def _time_live_message(client: httpx2.Client, text: str) -> float:
    time.sleep(1)
    body = {"session": "live", "messages": [{"person": "live", "text": text}]}
    answer = client.post("/messages/?wait=true", json=body).raise_for_status()
    return answer.elapsed.total_seconds() if answer.json()["processed"] else float("inf")


def _pending(client: httpx2.Client) -> int:
    return int(client.get("/status/").json()["pending"])


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--import-rows", type=int, default=50_000)
    options = parser.parse_args()
    with Stack() as stack:
        stack.key()
        stack.manage("policy", "default", "limits.requests_per_minute=1000000")
        load = soak(stack, clients=options.clients, seconds=options.seconds)
        print(json.dumps({"soak": load}), flush=True)
        live = live_during_import(stack, rows=options.import_rows)
        print(json.dumps({"live_during_import": live}))
    only_2xx = all(status.startswith("2") for status in load["statuses"])
    return int(not only_2xx or live["slowest_seconds"] > LIVE_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
