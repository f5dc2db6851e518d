"""Rated traces as a table with one row for each memo that was shown and rated."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from playbooks.bullets import Action, Bullet, Condition, MemoFeatures, Selector, Situation

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]


class Source(StrEnum):
    """Where an episode's scores came from. Scores of two sources are never compared."""

    MARKS = "marks"
    RATING = "rating"
    REPLY = "reply"


@dataclass(frozen=True)
class Rated:
    memo: MemoFeatures
    score: int  # 1 helpful, -1 harmful, 0 passed over
    probe: bool = False


@dataclass(frozen=True)
class Episode:
    """One trace with its feedback. `rated` is in the order shown."""

    situation: Situation
    rated: tuple[Rated, ...]
    source: Source = Source.MARKS
    rating: int = 0
    applied: tuple[str, ...] = ()
    counted: bool = False


class Evidence:
    def __init__(self, episodes: Sequence[Episode]) -> None:
        self.episodes = episodes
        rows = [(index, rated) for index, e in enumerate(episodes) for rated in e.rated]
        self.memos = [rated.memo for _, rated in rows]
        self.memo_id = np.array([memo.id for memo in self.memos], dtype=np.int64)
        self.episode = np.array([index for index, _ in rows], dtype=np.int64)
        self.score = np.array([rated.score for _, rated in rows], dtype=np.float64)
        self.source = np.array([episodes[index].source for index, _ in rows], dtype=str)
        self._conditions: dict[Condition, Mask] = {}
        self._selectors: dict[Selector, Mask] = {}

    def holding(self, condition: Condition) -> Mask:
        """One flag for each episode."""
        if condition not in self._conditions:
            flags = [condition.holds(episode.situation) for episode in self.episodes]
            self._conditions[condition] = np.array(flags, dtype=bool)
        return self._conditions[condition]

    def matching(self, selector: Selector) -> Mask:
        if selector not in self._selectors:
            flags = [selector.matches(memo) for memo in self.memos]
            self._selectors[selector] = np.array(flags, dtype=bool)
        return self._selectors[selector]

    def rows(self, bullet: Bullet) -> Mask:
        """The rows that a bullet acts on, or would have acted on."""
        if bullet.memos is None:
            return self.none()
        return self.holding(bullet.when)[self.episode] & self.matching(bullet.memos)

    def favoured(self, bullets: Sequence[Bullet]) -> Mask:
        rows = [self.rows(bullet) for bullet in bullets if bullet.action == Action.FAVOUR]
        return np.any([self.none(), *rows], axis=0)

    def none(self) -> Mask:
        return np.zeros(len(self.memos), dtype=bool)


def direction(bullet: Bullet) -> int:
    """The sign of the scores that bear a bullet out."""
    return 1 if bullet.action in (Action.FAVOUR, Action.ADMIT) else -1
