"""Probes: memos shown on trial, to a person who gives feedback, to find out what they want."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from playbooks.bullets import Exploration, MemoFeatures, Selector, Situation

# In order of preference. Past the usual number, a probe only takes a place that would be empty.
MIXED_PLACES = (2, 3, 4, 7, 9, 5, 6, 8)
USUAL_PROBES = 5
UNTOUCHED_PLACES = 5


@dataclass(frozen=True)
class Probes:
    seed: int
    hunches: tuple[Selector, ...] = ()
    settled: bool = False

    def places(self, *, favoured: int, filled: int, limit: int) -> list[int]:
        """Ranks for probes: few and last once something works, else mixed in to be noticed."""
        if self.settled:
            return [limit - 1] if limit > UNTOUCHED_PLACES else []
        if favoured:
            return list(range(max(favoured, limit - 3), limit))
        if limit <= UNTOUCHED_PLACES:
            return list(range(min(2, filled), limit))
        places = [place for place in MIXED_PLACES if place < limit]
        return sorted(places[: max(min(USUAL_PROBES, limit // 2), limit - filled)])

    def choose(self, memos: Sequence[MemoFeatures]) -> Iterator[MemoFeatures]:
        """Follows up hunches, and in turn samples each sort of memo, however rare."""
        rng = random.Random(self.seed)
        shuffled = rng.sample(sorted(memos, key=lambda memo: memo.id), len(memos))
        sorts = defaultdict(list)
        for memo in shuffled:
            sorts[memo.kind, memo.fact_type].append(memo)
        survey = _in_turn(*rng.sample(list(sorts.values()), len(sorts)))
        leads = _in_turn(*([m for m in shuffled if h.matches(m)][:2] for h in self.hunches))
        return iter(dict.fromkeys(_in_turn(leads, survey)))


def plan_probes(exploration: Exploration, situation: Situation) -> Probes:
    # The same request gets the same probes until more feedback arrives and changes the seed.
    turn = (exploration.seed, situation.setting, situation.text)
    hunches = [h.memos for h in exploration.hunches if h.memos and h.when.holds(situation)]
    return Probes(
        seed=random.Random(repr(turn)).getrandbits(31),
        hunches=tuple(dict.fromkeys(hunches))[:2],
        settled=situation.setting in exploration.settled,
    )


def _in_turn(*queues: Sequence[MemoFeatures]) -> list[MemoFeatures]:
    return [memo for memo in chain.from_iterable(zip_longest(*queues)) if memo is not None]
