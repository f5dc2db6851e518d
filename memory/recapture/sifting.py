"""Tell a deleted statement, however it is now worded, from the others in its message.

A deleted memo leaves no text. It is whatever the message said that no memo accounts for.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

from memory.capture.local.classifier import embed
from memory.search.terms import terms

#: One statement in two wordings.
SAME = 0.8
#: Near enough that it may be a rewording. A deleted memo that returns is the worse mistake.
NEAR = 0.45
#: Unrelated sentences share up to about this much of their spelling.
LEAST_SPELLING = 0.75


@dataclass(frozen=True)
class Sieve:
    kept: Sequence[str]
    gone: Sequence[str]

    def admitted(self, texts: Iterable[str]) -> set[str]:
        """Those that are more like a statement that was kept than one that is gone, or are new."""
        likeness = _Likeness()
        return {
            text
            for text in texts
            if likeness.best(text, self.gone) < max(NEAR, likeness.best(text, self.kept))
        }


def quotes(text: str, statement: str) -> bool:
    """Whether the text holds it word for word. "I have a dog allergy" is not "I have a dog"."""
    pattern = rf"\b{re.escape(statement.rstrip('.') or statement)}\b(?=(?:[ -](\w+))?)"
    return any(not terms(word) for word in re.findall(pattern, text, re.IGNORECASE))


def unaccounted(earlier: Sequence[str], kept: Sequence[str]) -> list[str]:
    """A kept statement accounts for one earlier one at most, so it cannot cover for its twin."""
    likeness = _Likeness()
    closest = {text: max(earlier, key=lambda e: likeness(text, e), default="") for text in kept}
    claimed = {twin for text, twin in closest.items() if twin and likeness(text, twin) >= SAME}
    return [text for text in earlier if text not in claimed]


class _Likeness:
    """By meaning, or by spelling, since an embedder makes little of a typo."""

    def __init__(self) -> None:
        self._embed = cache(embed)

    def __call__(self, one: str, other: str) -> float:
        if one == other:
            return 1.0
        spelling = SequenceMatcher(None, one.casefold(), other.casefold()).ratio()
        meaning = float(self._embed(one) @ self._embed(other))
        return max(meaning, spelling if spelling >= LEAST_SPELLING else 0)

    def best(self, text: str, others: Sequence[str]) -> float:
        return max((self(text, other) for other in others), default=0)
