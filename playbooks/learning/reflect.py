"""Reflect: judge a bullet by how its memos fare against the person's other memos."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from playbooks.bullets import Action, Bullet
from playbooks.learning.evidence import Evidence, Floats, Mask, direction

# In standard deviations of the person's scores: the least lead that makes a bullet useful.
USEFUL_LEAD = 0.35
LEAST_SPREAD = 0.5
PLAINLY_LIKED = 0.5
# Doubt is a CUSUM of shortfalls. One trace adds little, so it takes six bad ones to retire.
MOST_DOUBT_PER_TRACE = 2.0
MOST_RELIEF_PER_TRACE = 3.0
RETIRING_DOUBT = 12.0


@dataclass(frozen=True)
class Doubt:
    """The case against a bullet, where 1 retires it, and the episode at which it began to build."""

    level: float
    since: int

    @property
    def is_fatal(self) -> bool:
        return self.level >= 1


class Reflection:
    def __init__(self, evidence: Evidence, bullets: Sequence[Bullet]) -> None:
        self.evidence = evidence
        self.favoured = evidence.favoured(bullets)
        self._strategies = [bullet for bullet in bullets if bullet.action == Action.FAVOUR]
        self.margins = cache(self._margins)

    def _margins(self, bullet: Bullet) -> Floats:
        """For each row, by how much it beats what a useful bullet would need there."""
        evidence = self.evidence
        ordinary = ~self.favoured & ~evidence.rows(bullet)
        lead = np.zeros(len(evidence.score))
        for source in np.unique(evidence.source):
            rows = evidence.source == source
            usual = evidence.score[rows & ordinary].sum() / ((rows & ordinary).sum() + 2)
            spread = max(float(evidence.score[rows].std()), LEAST_SPREAD)
            lead[rows] = (evidence.score[rows] - usual) / spread
        return lead * direction(bullet) - USEFUL_LEAD

    def verdicts(self, bullet: Bullet, rows: Mask | None = None) -> Floats:
        """For each episode: above 0 if it bears the bullet out, below if it speaks against it."""
        evidence = self.evidence
        rows = evidence.rows(bullet) if rows is None else rows
        episode, length = evidence.episode[rows], len(evidence.episodes)
        verdicts = np.bincount(episode, self.margins(bullet)[rows], length).astype(float)
        if direction(bullet) < 0:
            return verdicts
        # Someone who likes everything gives no memo a lead, yet the bullet does them no harm.
        liked = np.bincount(episode, evidence.score[rows] - PLAINLY_LIKED, length) > 0
        return np.where(liked, np.maximum(verdicts, 0.5), verdicts)

    def doubt(self, bullet: Bullet, rows: Mask | None = None) -> Doubt:
        verdicts = self.verdicts(bullet, rows).clip(-MOST_DOUBT_PER_TRACE, MOST_RELIEF_PER_TRACE)
        level, since = 0.0, 0
        for index in np.flatnonzero(verdicts).tolist():
            since = since if level else index
            level = min(max(0.0, level - verdicts[index]), 1.5 * RETIRING_DOUBT)
        failures = [index for index in np.flatnonzero(verdicts < 0).tolist() if index >= since]
        bar = RETIRING_DOUBT / 2 if self._has_a_rival(bullet, failures) else RETIRING_DOUBT
        return Doubt(level / bar, since)

    def tagged(self, bullet: Bullet) -> Bullet:
        """Adds a tag for each trace, not counted before, in which the bullet fired."""
        tags = [
            # A bullet whose memos were not rated, as when it hid them, goes by the turn's rating.
            verdict or episode.rating
            for verdict, episode in zip(self.verdicts(bullet), self.evidence.episodes, strict=True)
            if not episode.counted and bullet.id in episode.applied
        ]
        return _with_tags(bullet, tags)

    def credited(self, bullet: Bullet, since: int = 0) -> Bullet:
        """A new bullet starts with the tags of the traces that earned it its place."""
        return _with_tags(bullet, self.verdicts(bullet)[since:].tolist())

    def _has_a_rival(self, bullet: Bullet, episodes: Sequence[int]) -> bool:
        """A better strategy crowds a failing one out, so that little more evidence will come."""
        if not (bullet.id and bullet.action == Action.FAVOUR and episodes):
            return False
        others = [other for other in self._strategies if other.id != bullet.id]
        return any(self.evidence.holding(other.when)[episodes].mean() > 0.5 for other in others)


def _with_tags(bullet: Bullet, tags: Sequence[float]) -> Bullet:
    return replace(
        bullet,
        helpful=bullet.helpful + sum(1 for tag in tags if tag > 0),
        harmful=bullet.harmful + sum(1 for tag in tags if tag < 0),
    )
