"""Do playbooks learn what simulated people want? Drives the real server, worker and database.

python -m benchmarks.playbooks --plot docs/playbooks-curve.svg
"""

import argparse
from pathlib import Path
from statistics import fmean

from benchmarks.playbooks.people import Person
from benchmarks.playbooks.plot import learning_curve
from benchmarks.stack import Stack

TURNS = 20


def measure(people: list[Person], label: str) -> float:
    shares = [person.wanted_share() for person in people]
    reached = sum(share >= 0.8 for share in shares)
    print(f"{label}: {fmean(shares):.1%} wanted; {reached} of {len(people)} at 80%+", flush=True)
    return fmean(shares)


def run(stack: Stack, count: int, nights: int, seed: int) -> list[float]:
    client = stack.client()
    people = [Person(client, f"person-{number}", seed) for number in range(count)]
    for person in people:
        person.write_memos()
    stack.settle(client)
    held = [len(client.get("/memos/", params={"person": p.name}).json()["results"]) for p in people]
    print(f"Each person holds {min(held)} to {max(held)} memos.", flush=True)
    shares = [measure(people, "no playbook")]
    for night in range(1, nights + 1):
        for person in people:
            person.train(TURNS)
            person.evolve()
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
