"""Do playbooks learn what simulated people want? Drives the real server, worker and database.

python -m benchmarks.playbooks --plot docs/playbooks-curve.svg
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.playbooks.people import Person
from benchmarks.playbooks.plot import learning_curve
from benchmarks.stack import Stack

TURNS = 20
AT_ONCE = 4


def each(people: list[Person], act: Callable[[Person], Any]) -> list[Any]:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(act, people))


def measure(people: list[Person], label: str) -> float:
    shares = each(people, Person.wanted_share)
    reached = sum(share >= 0.8 for share in shares)
    print(f"{label}: {fmean(shares):.1%} wanted; {reached} of {len(people)} at 80%+", flush=True)
    return fmean(shares)


def run(stack: Stack, count: int, nights: int, seed: int) -> list[float]:
    client = stack.client()
    people = [Person(client, f"person-{number}", seed) for number in range(count)]
    each(people, Person.write_memos)
    stack.settle(client)
    held = [len(client.get("/memos/", params={"person": p.name}).json()["results"]) for p in people]
    print(f"Each person holds {min(held)} to {max(held)} memos.", flush=True)
    shares = [measure(people, "no playbook")]
    for night in range(1, nights + 1):
        each(people, lambda person: person.train(TURNS))
        each(people, Person.evolve)
        stack.settle(client)
        shares.append(measure(people, f"night {night}"))
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=40)
    parser.add_argument("--nights", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, help="write the curve to this SVG file")
    arguments = parser.parse_args()
    with Stack() as stack:
        shares = run(stack, arguments.people, arguments.nights, arguments.seed)
    if arguments.plot:
        arguments.plot.write_text(learning_curve(shares, arguments.people))


if __name__ == "__main__":
    main()
