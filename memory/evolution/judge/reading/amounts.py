"""Reads what a number measures: a count, a time of day, a date or a year."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING

import regex

from ..lexicon import AMOUNTS, NOUNS, PHRASES, stem

if TYPE_CHECKING:
    from spacy.tokens import Token

NUMBER = regex.compile(r"(-?\d+(?:,\d{3})*(?:\.\d+)?)(\p{L}*)")
CLOCK = regex.compile(r"(\d{1,2})(?::(\d\d))?(am|pm)?")
CLOCK_WORDS = frozenset({"am", "pm", "a.m.", "p.m.", "o'clock"})
CLOCK_LINKS = frozenset({"at", "by", "until", "before", "after"})
ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th"})
YEARS = range(1900, 2100)


def fits(measure: str, token: Token) -> bool:
    """Whether a word that can be an amount is one here, unlike in "I may" or "ten seconds"."""
    if measure == "date":
        return token.pos_ not in {"AUX", "VERB"} or _near(token, 1).isdigit()
    if measure == "ordinal":
        return not any(child.dep_ == "nummod" for child in token.children)
    return True


def add_up(numbers: Iterable[int]) -> int:
    """The value of number words in a row: 2, 100, 50 is 250."""
    total = 0
    for number in numbers:
        total = total * number if 0 < total < number else total + number
    return total


def read_digits(token: Token) -> list[tuple[str, str]]:
    """The measures and values in a token. A unit that is joined to its number has no measure."""
    text = token.lower_
    if text == "am" and _near(token, -1)[:1].isdigit():
        return [("clock", "am")]
    if (clock := CLOCK.fullmatch(text)) and (clock[2] or clock[3] or _tells_time(token)):
        return _clock(int(clock[1]), clock[2], clock[3])
    if number := NUMBER.fullmatch(text):
        return _number(token, Decimal(number[1].replace(",", "")), number[2])
    return [("number", text)] if text[0].isdigit() else []


def _clock(hour: int, minutes: str | None, half: str | None) -> list[tuple[str, str]]:
    if hour > 12:
        hour, half = hour - 12, "pm"
    time = f"{hour}:{minutes}" if minutes and minutes != "00" else str(hour)
    return [("clock", value) for value in (time, half) if value]


def _number(token: Token, number: Decimal, suffix: str) -> list[tuple[str, str]]:
    # Trailing zeros stay, since version 3.10 is not 3.1.
    value = f"{number:f}"
    if number <= 31 and _beside_month(token):
        return [("date", value)]
    if suffix in ORDINAL_ENDINGS:
        return [("ordinal", value)]
    if suffix == "k" and number > 20:
        return [("number", f"{(number * 1000).normalize():f}")]
    if suffix:
        return [("number", value), ("", PHRASES.get(suffix, suffix))]
    dated = _near(token, -1) in {"in", "since"} or _beside_month(token)
    return [("year" if dated and number in YEARS else "number", value)]


def _tells_time(token: Token) -> bool:
    after = _near(token, 1)
    if after in CLOCK_WORDS:
        return True
    counts = token.dep_ == "nummod" or PHRASES.get(after, stem(after)) in NOUNS["unit"]
    return _near(token, -1) in CLOCK_LINKS and not counts and not _beside_month(token)


def _beside_month(token: Token) -> bool:
    after = _near(token, 2 if _near(token, 1) == "of" else 1)
    before = _near(token, -2 if _near(token, -1) == "the" else -1)
    return any(AMOUNTS.get(word, ("",))[0] == "date" for word in (before, after))


def _near(token: Token, offset: int) -> str:
    index = token.i + offset
    return token.doc[index].lower_ if 0 <= index < len(token.doc) else ""
