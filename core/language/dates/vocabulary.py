"""The words of dates, each with its value, and the patterns that match them."""

from collections.abc import Iterable
from typing import TypeVar

import regex

from core.language.folding import fold
from core.language.wordlists import SHARED, read_table

T = TypeVar("T")
_TABLE = read_table(SHARED, "data/dates.toml")


def _meanings(rows: Iterable[tuple[T, str]], separator: str = " ") -> dict[str, T]:
    return {fold(word.strip()): value for value, row in rows for word in row.split(separator)}


def _numbered(name: str) -> dict[str, int]:
    return _meanings(((int(number), row) for number, row in _TABLE[name].items()), ",")


def any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))


# Not from `calendar`, whose names follow the server's locale.
MONTHS = tuple(row.split()[0] for row in _TABLE["months"])
WEEKDAYS = tuple(row.split()[0] for row in _TABLE["weekdays"])

MONTH_NUMBERS = _meanings(enumerate(_TABLE["months"], start=1))
WEEKDAY_NUMBERS = _meanings(enumerate(_TABLE["weekdays"]))
NUMBERS = _meanings(enumerate(_TABLE["numbers"], start=1))
UNITS = _meanings((row.split()[0], row) for row in _TABLE["units"])
SEASONS: dict[str, int] = _TABLE["seasons"]
STEPS = _numbered("steps")
NAMED_DAYS = _numbered("named_days")
AMOUNTS = _numbered("amounts")

STEP = f"(?P<step>{any_of(STEPS)})"
PART = "(?P<part>morning|afternoon|evening|night)"
WEEKDAY = f"(?P<weekday>{any_of(WEEKDAY_NUMBERS)})"
MONTH = f"(?P<month>{any_of(MONTH_NUMBERS)})"
SEASON = f"(?P<season>{any_of(SEASONS)})"
DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th|-?го)?"
YEAR = r"(?P<year>(?:19|20)[0-9]{2})(?: год[ау])?"
COUNT = f"(?P<count>[0-9]{{1,3}}|{any_of(NUMBERS)})"
AMOUNT = f"(?P<amount>{any_of(AMOUNTS)})"
UNIT = f"(?P<unit>{any_of(UNITS)})"


def word_of(match: regex.Match[str], group: str) -> str:
    """What a group matched, folded as the tables are; "" if the pattern has no such group."""
    return fold(match[group] or "") if group in match.re.groupindex else ""


def count_of(match: regex.Match[str], group: str = "count") -> int:
    """The number that COUNT or AMOUNT matched, and 1 if neither did."""
    word = word_of(match, group) or word_of(match, "amount") or "1"
    return NUMBERS.get(word) or AMOUNTS.get(word) or int(word)
