"""Tells which scripts a model has learnt, from its vocabulary.

A model spells any other script letter by letter, or as unknown, and finds all such texts alike.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from core.language.folding import normalize

#: MiniLM has 27,000 pieces of Latin script, and under 500 of any other.
LEAST_PIECES = 1000


def learnt_scripts(vocabulary: Iterable[str]) -> frozenset[str]:
    pieces = Counter(_script(piece[-1]) for piece in vocabulary if piece[-1:].isalpha())
    return frozenset(script for script, count in pieces.items() if count >= LEAST_PIECES)


def is_mostly_in(scripts: frozenset[str], text: str) -> bool:
    """An emoji counts as a letter of no script."""
    plain = normalize("NFKC", text)
    letters = [c for c in plain if c.isalpha() or unicodedata.category(c) == "So"]
    return 2 * sum(c.isalpha() and _script(c) in scripts for c in letters) >= len(letters)


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
