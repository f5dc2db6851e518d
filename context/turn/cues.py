"""The phrases that a turn's rules look for."""

from core.language.phrases import phrase_lists
from core.language.wordlists import read_table

CUES = phrase_lists(read_table("context", "data/cues.toml"), loose=True)


def is_question(text: str) -> bool:
    return any(mark in text for mark in "?？؟") or bool(CUES["opens_question"].opening(text[:40]))
