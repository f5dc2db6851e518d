"""Search time as a workspace and an audience grow, on synthetic messages and vectors.

Two stacks take turns: one holds 1,000 messages, the other 1,000,000.
"""

import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import httpx2
import numpy as np

from benchmarks.search import locomo
from benchmarks.search.options import parser
from benchmarks.stack import Stack

SMALL, LARGE = "zoya", "yusuf"
CHECKED_EVERY = 8
THOROUGH = 100


def run_inside(stack: Stack, module: str, *arguments: object, given: object = None) -> str:
    """Run a module of this package against the stack's database."""
    return subprocess.run(
        [sys.executable, "-m", f"benchmarks.search.{module}", *map(str, arguments)],
        env={**stack.env, "DJANGO_SETTINGS_MODULE": "config.settings"},
        input=json.dumps(given),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


def questions(file: Path) -> list[str]:
    """LoCoMo's, about "NAME" in place of either speaker."""
    return [
        re.sub("|".join(conversation.speakers), "NAME", question.text)
        for conversation in locomo.read(file)
        for question in conversation.questions
    ]


def search(client: httpx2.Client, person: str, question: str) -> list[str]:
    body = {"person": person, "query": question.replace("NAME", person.title())}
    return [
        h["id"] for h in client.post("/search/", json=body).raise_for_status().json()["results"]
    ]


def compare_times(cases: dict[str, tuple[httpx2.Client, str]], texts: list[str]) -> None:
    times = defaultdict(list)
    for text in texts:
        for case, (name, (client, person)) in enumerate(cases.items()):
            started = time.perf_counter()
            # The marks differ, so that no case or round reuses another's cached vector.
            search(client, person, text + "?" * case)
            times[name].append(1000 * (time.perf_counter() - started))
    base = np.percentile(next(iter(times.values())), 95)
    for name, taken in times.items():
        median, p95 = np.percentile(taken, [50, 95])
        print(
            f"{name:<34}median {median:5.1f} ms  p95 {p95:5.1f} ms  {p95 / base:4.2f} ×", flush=True
        )


def compare_rankings(client: httpx2.Client, texts: list[str], best: list[list[str]]) -> None:
    kept, worth = [], []
    for text, ranked in zip(texts, best, strict=True):
        found = search(client, LARGE, text)
        kept.append(len(set(found).intersection(ranked[:10])) / 10)
        worth.append(len(set(found).intersection(ranked)) / 10)
    print(f"for {len(texts)} queries, of the exhaustive top 10: {np.mean(kept):.1%}")
    print(f"results that are in the exhaustive top {len(ranked)}: {np.mean(worth):.1%}", flush=True)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--messages", type=int, default=1_000_000)
    arguments = options.parse_args()
    texts = questions(arguments.file)
    homes = [arguments.home and arguments.home / name for name in ("small", "big")]
    with Stack(home=homes[0]) as small, Stack(home=homes[1]) as big:
        run_inside(small, "synthetic", arguments.file, 1000)
        run_inside(big, "synthetic", arguments.file, arguments.messages)
        with small.client() as alone, big.client() as crowded:
            cases = {
                "1,000, alone": (alone, SMALL),
                f"1,000 among {arguments.messages:,}": (crowded, SMALL),
                "one audience of 100,000": (crowded, LARGE),
            }
            checked = texts[::CHECKED_EVERY]
            named = [text.replace("NAME", LARGE.title()) for text in checked]
            best = json.loads(run_inside(big, "exhaustive", LARGE, given=named))
            for candidates, mark in (("", ""), (THOROUGH, "!")):
                print(f"search.candidates: {candidates or 'the default'}")
                for stack in (small, big):
                    stack.manage("policy", "default", f"search.candidates={candidates}")
                compare_times(cases, [text + mark for text in texts])
                compare_rankings(crowded, checked, best)


if __name__ == "__main__":
    main()
