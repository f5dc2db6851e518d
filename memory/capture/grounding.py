"""Check that what an LLM extracted is in the message, and was not made up."""

import regex

from core.language import respell
from core.language.dates.vocabulary import NUMBERS
from memory.capture.words import GRAMMAR

# Chinese and Japanese are compared character by character.
WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\W\d\p{Han}\p{Hiragana}\p{Katakana}]+|\d+"
)
ADDED_DATE = regex.compile(r"\(?\b\d{4}-\d\d-\d\d\)?|\b(?:\d{1,2} )?\p{Lu}\p{Ll}+ \d{4}\b")
NEGATION = regex.compile(r"(?i)n['’]t\b|\b(?:not|no|never|nope|nah|cannot|quit|stopped)\b")
STEM = 4
LEAST_SHARED = 0.6


def is_grounded(text: str, evidence: str, message: str, previous: str = "") -> bool:
    """The evidence is quoted, and the text adds no number, no "not" and few words of its own."""
    quoted = _words(evidence)
    if not quoted or f" {' '.join(quoted)} " not in f" {' '.join(_words(message))} ":
        return False
    source = {word[:STEM] for word in _words(f"{message} {previous}")}
    claimed = [w for w in _words(ADDED_DATE.sub(" ", text)) if w not in GRAMMAR["function_words"]]
    new = [word for word in claimed if word[:STEM] not in source]
    changes_meaning = any(word.isdigit() for word in new) or _adds_negation(
        text, f"{message} {previous}"
    )
    return bool(claimed) and not changes_meaning and len(new) <= len(claimed) * (1 - LEAST_SHARED)


def _adds_negation(text: str, source: str) -> bool:
    return bool(NEGATION.search(text)) and not NEGATION.search(respell(source))


def _words(text: str) -> list[str]:
    words = WORD.findall(respell(text).casefold())
    return [word if word in ("a", "an") else str(NUMBERS.get(word, word)) for word in words]
