"""How the learner does with other tastes, other raters and pure noise. No database is needed.

python -m benchmarks.playbooks.in_memory
"""

import argparse
from statistics import fmean
from typing import Any

from benchmarks.playbooks import simulation as sim
from benchmarks.playbooks.simulation import Simulated

TRAITS: dict[str, dict[str, Any]] = {
    "a sort of memo for each of 3 emotions": {},
    "for each of 4 pairs of emotion and mode": {"conditions": sim.BY_BOTH},
    "for each of 3 stages": {"conditions": sim.BY_STAGE},
    "for each of 3 topics of the message": {"conditions": sim.BY_SUBJECT},
    "a topic of memo for each of 3 emotions": {"selectors": sim.BY_TOPIC},
    "marks only helpful memos": {"rater": sim.marks_helpful_only},
    "marks half of the memos": {"rater": sim.marks_some},
    "marks only the first five": {"reads": 5},
    "is shown only five": {"limit": 5},
}


def curve(people: int, traits: dict[str, Any]) -> list[float]:
    crowd = [Simulated(seed, **traits) for seed in range(people)]
    return [fmean(p.live(nights).wanted_share() for p in crowd) for nights in (0, 3, 2)]


def gains_a_bullet(person: Simulated, nights: int) -> bool:
    return any(person.live(1).playbook.bullets for _ in range(nights))


def nights_to_retire(person: Simulated) -> int:
    when = person.live(5).conditions[0]
    old = person.tastes[when]
    person.change_taste(when)
    return next((night for night in range(1, 20) if not person.live(1).favours(when, old)), 20)


def hundred_nights(person: Simulated) -> tuple[int, int]:
    """The most bullets ever held, and how often a taste that had been learned was lost."""
    most, lost = 0, 0
    known: set[object] = set()
    for _ in range(100):
        most = max(most, len(person.live(1).playbook.bullets))
        now: set[object] = {w for w, taste in person.tastes.items() if person.favours(w, taste)}
        lost, known = lost + len(known - now), now
    return most, lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=20)
    people = parser.parse_args().people
    print("Wanted memos among the first five, after 0, 3 and 5 nights:")
    for name, traits in TRAITS.items():
        print(f"  {name:45}", *(f"{share:4.0%}" for share in curve(people, traits)), flush=True)
    for rater in (sim.marks_at_random, sim.marks_rarely_at_random):
        crowd = [Simulated(seed, rater=rater) for seed in range(people * 2)]
        gained = sum(gains_a_bullet(person, nights=10) for person in crowd)
        print(
            f"{rater.__name__}: {gained} of {len(crowd)} gained a bullet in 10 nights", flush=True
        )
    nights = [nights_to_retire(Simulated(seed)) for seed in range(people)]
    print(f"Nights to retire an old taste: mean {fmean(nights):.1f}, most {max(nights)}")
    most, lost = zip(
        *(hundred_nights(Simulated(seed)) for seed in range(people // 10)), strict=True
    )
    print(f"100 nights, {len(most)} people: at most {max(most)} bullets, {sum(lost)} tastes lost")


if __name__ == "__main__":
    main()
