"""Check that what an LLM extracted is in the message, and was not made up."""

from collections.abc import Sequence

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
MOST_UNSAID = 0.4


def turns_used(
    text: str, evidence: str, message: str, earlier: Sequence[str] = ()
) -> frozenset[int] | None:
    """The earlier turns that the text takes words from, counted back; None if it is made up.

    The evidence must be quoted, and the text may add no number, no "not" and few words of its own.
    """
    quoted = _words(evidence)
    if not quoted or f" {' '.join(quoted)} " not in f" {' '.join(_words(message))} ":
        return None
    claimed = _claimed(text)
    new = _missing(claimed, message)
    most_new = len(claimed) * (1 - LEAST_SHARED)
    used = {-1} if earlier and len(new) > most_new else set()
    if used and len(new) < len(claimed):
        # A one-word answer needs a verb that nobody said: "tabs" is "Use tabs".
        most_new = max(most_new, 1)
    for back, turn in enumerate(reversed(earlier), start=1):
        if len(left := _missing(new, turn)) < len(new):
            used.add(-back)
        new = left
    source = " ".join([message, *(earlier[index] for index in used)])
    changes_meaning = any(word.isdigit() for word in new) or _adds_negation(text, source)
    return frozenset(used) if claimed and not changes_meaning and len(new) <= most_new else None


def shares_a_word(text: str, evidence: str) -> bool:
    claimed = _claimed(text)
    return len(_missing(claimed, evidence)) < len(claimed)


def is_said_in(text: str, source: str) -> bool:
    claimed = _claimed(text)
    return bool(source) and len(_missing(claimed, source)) <= len(claimed) * MOST_UNSAID


def _claimed(text: str) -> list[str]:
    return [w for w in _words(ADDED_DATE.sub(" ", text)) if w not in GRAMMAR["function_words"]]


def _missing(words: list[str], source: str) -> list[str]:
    stems = {word[:STEM] for word in _words(source)}
    return [word for word in words if word[:STEM] not in stems]


def _adds_negation(text: str, source: str) -> bool:
    return bool(NEGATION.search(text)) and not NEGATION.search(respell(source))


def _words(text: str) -> list[str]:
    words = WORD.findall(respell(text).casefold())
    return [word if word in ("a", "an") else str(NUMBERS.get(word, word)) for word in words]
