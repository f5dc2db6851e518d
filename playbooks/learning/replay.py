"""Would a bullet have ordered past turns better than the current playbook did?

Memos are compared only within a tie: those of one trace that the current playbook treats alike.
A good or bad day, a generous rater and what is already learned therefore all cancel out. If a
bullet is useless, any memos of a tie are as likely as its own to hold the good scores, which
gives an exact permutation test.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import comb

import numpy as np

from playbooks.bullets import Bullet
from playbooks.learning.evidence import Evidence, Floats, Mask, direction


class Replay:
    def __init__(self, evidence: Evidence, bullets: Sequence[Bullet]) -> None:
        self.evidence = evidence
        keys = np.column_stack([evidence.episode, *(evidence.rows(b) for b in bullets)])
        ties, self.tie = np.unique(keys, axis=0, return_inverse=True)
        self.episode_of_tie = ties[:, 0]
        self.size = np.bincount(self.tie)
        self.surprise = evidence.score - (self._per_tie(evidence.score) / self.size)[self.tie]
        self.spread = self._per_tie(self.surprise**2) / self.size

    def moments(self, rows: Mask) -> tuple[Floats, Floats]:
        """For each episode, the gain from putting these rows first, and its variance by chance."""
        chosen = self._per_tie(rows)
        variance = self.spread * chosen * (self.size - chosen) / np.maximum(self.size - 1, 1)
        return self._per_episode(self._per_tie(self.surprise * rows)), self._per_episode(variance)

    def telling(self, bullet: Bullet, since: int = 0) -> list[int]:
        """The episodes, oldest first, that could speak for or against a bullet."""
        _, variance = self.moments(self.evidence.rows(bullet))
        return [int(index) for index in np.flatnonzero(variance > 1e-9) if index >= since]

    def chance(self, bullet: Bullet, episodes: Sequence[int]) -> float:
        """How often luck alone would do as well as the bullet did in these episodes."""
        rows = self.evidence.rows(bullet) & np.isin(self.evidence.episode, episodes)
        points = (self.evidence.score * direction(bullet) + 1).astype(int)
        totals = np.ones(1)
        for tie in np.unique(self.tie[rows]):
            members = self.tie == tie
            low, middle, high = np.bincount(points[members], minlength=3).tolist()
            totals = np.convolve(totals, _totals(low, middle, high, int(rows[members].sum())))
        return float(totals[points[rows].sum() :].sum())

    def _per_tie(self, values: Floats | Mask) -> Floats:
        return np.bincount(self.tie, weights=values).astype(float)

    def _per_episode(self, values: Floats) -> Floats:
        length = len(self.evidence.episodes)
        return np.bincount(self.episode_of_tie, weights=values, minlength=length).astype(float)


@lru_cache(maxsize=4096)
def _totals(zeros: int, ones: int, twos: int, draws: int) -> Floats:
    """The distribution of the sum of so many draws, without replacement."""
    ways = np.zeros(2 * draws + 1)
    for two in range(draws + 1):
        for one in range(draws - two + 1):
            ways[2 * two + one] += (
                float(comb(twos, two)) * comb(ones, one) * comb(zeros, draws - two - one)
            )
    return ways / ways.sum()
