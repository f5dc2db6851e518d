from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from memory.search.terms import terms


@dataclass(frozen=True)
class Change:
    """A superseded memo, as a prompt tells of it."""

    text: str
    person: str
    until: datetime
    successor: str

    @cached_property
    def _terms(self) -> tuple[set[str], set[str]]:
        own = set(terms(self.text))
        return own, own - set(terms(self.successor)) or own

    def is_stated_by(self, words: set[str]) -> bool:
        """Most of its words, and one that its successor lacks."""
        own, telling = self._terms
        return 2 * len(own & words) > len(own) and bool(telling & words)
