"""Keeps out the topics that someone present has asked to avoid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from context.topics import gives_away, nearness, without_lookalikes
from conversations.models import Message
from core.errors import Unavailable
from memory.models import Memo
from memory.search import embed_query, stored_vectors


@dataclass
class Avoidance:
    topics: tuple[str, ...]
    threshold: float
    degraded: bool = False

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
                near = nearness(vectors(), self.topics) >= self.threshold
                return [
                    gives_away(text, self.topics) or (bool(is_near) and self._stays_near(text))
                    for text, is_near in zip(texts, near, strict=True)
                ]
            except Unavailable:
                self.degraded = True
        # What cannot be checked stays out: a memory missed costs less than a wound reopened.
        return [True] * len(texts)

    def _stays_near(self, text: str) -> bool:
        if (plain := without_lookalikes(text, self.topics)) == text:
            return True
        return bool(nearness(np.array([embed_query(plain)]), self.topics)[0] >= self.threshold)


def _is_medication(item: Memo | Message) -> bool:
    return isinstance(item, Memo) and item.loop_type == Memo.LoopType.MEDICATION
