"""Keeps out the topics that someone present has asked to avoid."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from context.curation.topics import (
    gives_away,
    may_be_about,
    nearness,
    plainness,
    without_lookalikes,
)
from conversations.models import Message
from core.downloads import DownloadFailed
from core.errors import Unavailable
from memory.models import Memo
from memory.search import embed_query, stored_vectors

# Each takes about 30 ms of a turn. Past these, what is in doubt stays out.
MOST_SECOND_OPINIONS = 6


@dataclass
class Avoidance:
    topics: tuple[str, ...]
    threshold: float
    degraded: bool = False
    _opinions: dict[tuple[str, str], bool] = field(default_factory=dict, init=False)

    def touched_by(self, items: Sequence[Memo | Message]) -> list[bool]:
        texts = [" ".join([item.text, *getattr(item, "topics", ())]) for item in items]
        touched = self._touched(texts, lambda: stored_vectors(items))
        # A guess is not enough to hide a medication.
        return [
            gives_away(text, self.topics) if avoided and _is_medication(item) else avoided
            for item, text, avoided in zip(items, texts, touched, strict=True)
        ]

    def allowed(self, texts: Sequence[str]) -> list[str]:
        """For short texts that have no stored vector, such as themes."""
        touched = self._touched(texts, lambda: np.array([embed_query(text) for text in texts]))
        return [text for text, avoided in zip(texts, touched, strict=True) if not avoided]

    def allows(self, text: str) -> bool:
        return bool(text and self.allowed([text]))

    def _touched(self, texts: Sequence[str], vectors: Callable[[], np.ndarray]) -> list[bool]:
        if not (self.topics and texts):
            return [False] * len(texts)
        if not self.degraded:
            try:
                return self._by_words_or_meaning(texts, vectors())
            except Unavailable:
                self.degraded = True
        # What cannot be checked stays out: a memory missed costs less than a wound reopened.
        return [True] * len(texts)

    def _by_words_or_meaning(self, texts: Sequence[str], vectors: np.ndarray) -> list[bool]:
        near = nearness(vectors, self.topics) >= self.threshold
        plain = plainness(vectors, self.topics) >= self.threshold
        return [
            gives_away(text, self.topics) or self._is_about_one(text, *rows)
            for text, *rows in zip(texts, near, plain, strict=True)
        ]

    def _is_about_one(self, text: str, near: np.ndarray, plain: np.ndarray) -> bool:
        if not (near.any() and self._stays_near(text)):
            return False
        topics = compress(self.topics, near)
        return bool((near & plain).any()) or any(self._may_be_about(text, t) for t in topics)

    def _may_be_about(self, text: str, topic: str) -> bool:
        if (text, topic) not in self._opinions and len(self._opinions) < MOST_SECOND_OPINIONS:
            self._opinions[text, topic] = True
            with suppress(DownloadFailed):
                self._opinions[text, topic] = may_be_about(text, topic)
        return self._opinions.get((text, topic), True)

    def _stays_near(self, text: str) -> bool:
        if (plain := without_lookalikes(text, self.topics)) == text:
            return True
        return bool(nearness(np.array([embed_query(plain)]), self.topics).max() >= self.threshold)


def _is_medication(item: Memo | Message) -> bool:
    return isinstance(item, Memo) and item.loop_type == Memo.LoopType.MEDICATION
