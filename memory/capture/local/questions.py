"""Know a question by its word order, since chat often leaves out the mark."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from memory.capture.words import GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Span


def asks(span: Span) -> bool:
    """Whether words at the start of a sentence, or after a pause, open a question."""
    if len(span) < 2:
        return False
    if span[0].lower_ in ("what", "where", "when", "why", "how"):
        return span[1].pos_ == "AUX" or span[1].lemma_ == "do" or interrupts(span)
    return interrupts(span) or (span[0].lower_ in GRAMMAR["auxiliaries"] and span[1].lower_ == "my")


def interrupts(span: Span) -> bool:
    """Whether they open one so plainly that no pause is needed: "what should I", "can you"."""
    words = [token.lower_ for token in span[:5]]
    last_start = 3 if words[0] in GRAMMAR["question_words"] else 0
    is_inverted = any(
        verb in GRAMMAR["auxiliaries"]
        and subject in GRAMMAR["inverted_subjects"]
        and (verb, subject) != ("do", "it")
        for verb, subject in pairwise(words[: last_start + 2])
    )
    return is_inverted or bool(GRAMMAR["requests"].opening(" ".join(words)))
