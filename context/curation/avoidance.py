"""Keeps out the topics that someone present has asked to avoid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from context.topics import gives_away, nearness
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
        return self._touched(texts, lambda: stored_vectors(items))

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
            except Unavailable:
                self.degraded = True
            else:
                pairs = zip(texts, near, strict=True)
                return [bool(is_near) or gives_away(text, self.topics) for text, is_near in pairs]
        # What cannot be checked stays out: a memory missed costs less than a wound reopened.
        return [True] * len(texts)
