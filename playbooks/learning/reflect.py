"""Reflect: judge a bullet by how its memos fare against the person's other memos."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playbooks.bullets import Bullet
from playbooks.learning.evidence import Evidence, Floats, direction

# In standard deviations of the person's scores: the least lead that makes a bullet useful.
USEFUL_LEAD = 0.35
LEAST_SPREAD = 0.5
PLAINLY_LIKED = 0.5
# Doubt is a CUSUM of shortfalls. One trace adds little, so it takes six bad ones to retire.
MOST_DOUBT_PER_TRACE = 2.0
MOST_RELIEF_PER_TRACE = 3.0
RETIRING_DOUBT = 12.0


class Reflection:
    def __init__(self, evidence: Evidence, bullets: Sequence[Bullet]) -> None:
        self.evidence = evidence
        self._favoured = evidence.favoured(bullets)

    def margins(self, bullet: Bullet) -> Floats:
        """For each row, by how much it beats what a useful bullet would need there."""
        evidence = self.evidence
        ordinary = ~self._favoured & ~evidence.rows(bullet)
        lead = np.zeros(len(evidence.score))
        for source in np.unique(evidence.source):
            rows = evidence.source == source
            usual = evidence.score[rows & ordinary].sum() / ((rows & ordinary).sum() + 2)
            spread = max(float(evidence.score[rows].std()), LEAST_SPREAD)
            lead[rows] = (evidence.score[rows] - usual) / spread
        return lead * direction(bullet) - USEFUL_LEAD

    def verdicts(self, bullet: Bullet) -> Floats:
        """For each episode: above 0 if it bears the bullet out, below if it speaks against it."""
        evidence, rows = self.evidence, self.evidence.rows(bullet)
        episode, length = evidence.episode[rows], len(evidence.episodes)
        verdicts = np.bincount(episode, self.margins(bullet)[rows], length).astype(float)
        if direction(bullet) < 0:
            return verdicts
        # Someone who likes everything gives no memo a lead, yet the bullet does them no harm.
        liked = np.bincount(episode, evidence.score[rows] - PLAINLY_LIKED, length) > 0
        return np.where(liked, np.maximum(verdicts, 0.5), verdicts)

    def doubt(self, bullet: Bullet) -> float:
        doubt = 0.0
        for verdict in self.verdicts(bullet).clip(-MOST_DOUBT_PER_TRACE, MOST_RELIEF_PER_TRACE):
            doubt = min(max(0.0, doubt - verdict), 1.5 * RETIRING_DOUBT)
        return doubt

    def is_doubtful(self, bullet: Bullet) -> bool:
        return self.doubt(bullet) >= RETIRING_DOUBT / 2

    def is_failing(self, bullet: Bullet) -> bool:
        return self.doubt(bullet) >= RETIRING_DOUBT * 0.8

    def has_failed(self, bullet: Bullet) -> bool:
        return self.doubt(bullet) >= RETIRING_DOUBT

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


def _with_tags(bullet: Bullet, tags: Sequence[float]) -> Bullet:
    return replace(
        bullet,
        helpful=bullet.helpful + sum(1 for tag in tags if tag > 0),
        harmful=bullet.harmful + sum(1 for tag in tags if tag < 0),
    )
