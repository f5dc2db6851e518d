"""Where tomorrow's probes should look, and where they can ease off."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from playbooks.bullets import Bullet, Setting
from playbooks.learning.evidence import Episode, Evidence, Source
from playbooks.learning.generate import ProposedBullet

MOST_HUNCHES = 12
RECENT_EPISODES = 8
FEWEST_EPISODES = 4
SATISFIED = 0.7


def pick_hunches(candidates: Sequence[ProposedBullet], evidence: Evidence) -> tuple[Bullet, ...]:
    """The best unproven candidates, without several guesses at one and the same pattern."""
    hunches = []
    explained = evidence.none()
    for candidate in candidates:
        rows = evidence.rows(candidate.bullet) & (evidence.episode >= candidate.since)
        liked = rows & (evidence.score > 0)
        if (liked & ~explained).sum() > liked.sum() / 2:
            hunches.append(candidate.bullet)
            explained |= liked
    return tuple(hunches[:MOST_HUNCHES])


def settled_settings(episodes: Sequence[Episode]) -> tuple[Setting, ...]:
    """Settings in which the person has lately found most of the first five memos helpful."""
    shares = defaultdict(list)
    for episode in episodes:
        first = [rated.score > 0 for rated in episode.rated if not rated.probe][:5]
        if first and episode.source == Source.MARKS:
            shares[episode.situation.setting].append(np.mean(first))
    return tuple(
        setting
        for setting, values in shares.items()
        if len(values) >= FEWEST_EPISODES and np.mean(values[-RECENT_EPISODES:]) >= SATISFIED
    )
