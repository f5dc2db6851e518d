"""Implicit feedback: which memos a reply used, and whether the next message corrected it."""

from collections.abc import Mapping

from core.language.phrases import Phrases
from core.language.wordlists import read_table
from memory.search.terms import terms

CORRECTIONS = Phrases(read_table("playbooks", "data/corrections.toml")["phrases"])
TELLING_TERMS = 3


def used_memos(reply: str, prompt: str, memos: Mapping[int, str]) -> list[int]:
    """A memo was used if the reply has words of it that the person's message did not supply."""
    said, given = set(terms(reply)), set(terms(prompt))
    used = []
    for id_, text in memos.items():
        own = set(terms(text)) - given
        if own and len(own & said) >= min(TELLING_TERMS, len(own) // 2 + 1):
            used.append(id_)
    return used


def is_correction(text: str) -> bool:
    return CORRECTIONS.find(text[:1000].replace("’", "'")) is not None
