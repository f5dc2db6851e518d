"""Finds the days that a text speaks of.

dateparser's search gives instants where search needs spans ("in May"), and takes longer than a
whole search does, so the few forms that matter are read here.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta

import regex

from core.language.folding import fold
from core.language.wordlists import read_rows
from memory.search.periods import Period

MONTHS = {
    name: n
    for n, row in enumerate(read_rows("memory.search", "data/months.txt"), 1)
    for name in row
}
WEEKDAYS = {
    name: n for n, row in enumerate(read_rows("memory.search", "data/weekdays.txt")) for name in row
}
COUNTS = {
    word: int(n) for n, *words in read_rows("memory.search", "data/counts.txt") for word in words
}
NEAR_DAYS = {
    word: int(n) for n, *words in read_rows("memory.search", "data/near_days.txt") for word in words
}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
OFFSETS = {"last": -1, "past": -1, "previous": -1, "this": 0, "next": 1}

PARTS = {
    "day": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "month": rf"(?P<month>{'|'.join(MONTHS)})\b\.?",
    "year": r"(?P<year>(?:19|20)\d\d)",
    "season": rf"(?P<season>{'|'.join(SEASONS)})",
    "weekday": rf"(?P<weekday>{'|'.join(WEEKDAYS)})",
    "count": rf"(?P<count>\d{{1,3}}|{'|'.join(COUNTS)})(?: of)?",
    "which": rf"(?P<which>{'|'.join(OFFSETS)})",
    "unit": r"(?P<unit>day|weekend|week|month|year)s?",
    "near": rf"(?P<near>{'|'.join(NEAR_DAYS)})",
    "during": r"(?:in|during|of|since|around|early|mid|late)[ -]",
}

Fields = dict[str, str]


def _calendar_date(found: Fields, today: date) -> Period:
    month = MONTHS.get(found["month"]) or int(found["month"])
    year = int(found.get("year") or _likely_year(month, found, today))
    if found.get("day"):
        return Period.around(date(year, month, int(found["day"])))
    date(year, month, 1)  # Refuses a thirteenth month.
    return Period.of_months(year, month)


def _season(found: Fields, today: date) -> Period:
    month = SEASONS[found["season"]]
    return Period.of_months(int(found.get("year") or _likely_year(month, found, today)), month, 3)


def _likely_year(month: int, found: Fields, today: date) -> int:
    """Memory is mostly of the past, so a month without a year is the latest that has begun."""
    match OFFSETS.get(found.get("which", "")):
        case 0:
            return today.year
        case 1:
            return today.year + (month <= today.month)
        case -1:
            return today.year - (month + 2 * ("season" in found) >= today.month)
    return today.year - (month > today.month)


def _year(found: Fields, today: date) -> Period:
    return Period.of_months(int(found["year"]), 1, count=12)


def _ago(found: Fields, today: date) -> Period:
    return Period.of_unit(found["unit"], today, -_count(found))


def _latest(found: Fields, today: date) -> Period:
    return Period(Period.of_unit(found["unit"], today, -_count(found)).first, today)


def _count(found: Fields) -> int:
    count = found.get("count", "1")
    return COUNTS.get(count) or int(count)


def _adjacent(found: Fields, today: date) -> Period:
    return Period.of_unit(found["unit"], today, OFFSETS[found["which"]])


def _weekday(found: Fields, today: date) -> Period:
    ahead = (WEEKDAYS[found["weekday"]] - today.weekday()) % 7
    match OFFSETS.get(found.get("which", ""), -1):
        case -1:
            ahead -= 7
        case 1:
            ahead = ahead or 7
    return Period.around(today + timedelta(ahead))


def _near_day(found: Fields, today: date) -> Period:
    return Period.around(today + timedelta(NEAR_DAYS[found["near"]]))


def _fixed(offset: int, margin: int = 0) -> Callable[[Fields, date], Period]:
    return lambda found, today: Period.around(today + timedelta(offset), margin)


# Where two forms start at one place, the earlier in this list is taken.
FORMS: list[tuple[str, Callable[[Fields, date], Period]]] = [
    (r"{year}[-/](?P<month>\d\d?)[-/]{day}", _calendar_date),
    (r"{day}\.(?P<month>\d\d?)\.{year}", _calendar_date),
    (r"(?:{year}年)?(?P<month>\d\d?)月(?:{day}[日号])?", _calendar_date),
    (r"(?:{during})?{day}(?: of)? {month}(?:,? ?{year})?", _calendar_date),
    (r"(?:{during})?{month} (?:the )?{day}(?:,? ?{year})?", _calendar_date),
    (r"(?:{during})?{month},? (?:of )?{year}", _calendar_date),
    (r"(?:{during}|{which} ){month}(?:,? {year})?", _calendar_date),
    (r"(?:{during})?(?:the )?{season},? (?:of )?{year}", _season),
    (r"{which} {season}", _season),
    (r"{during}{year}", _year),
    (r"{count} {unit} (?:ago|back)", _ago),
    (r"(?:last|past) {count} {unit}", _latest),
    (r"(?:(?:in|within|over|during|for) the last|the past) {unit}(?! of)", _latest),
    (r"(?<!the ){which} {unit}(?! of)", _adjacent),
    (r"(?:{which}|on) {weekday}", _weekday),
    (r"day before yesterday", _fixed(-2)),
    (r"last night", _fixed(-1)),
    (r"this (?:morning|afternoon|evening)", _fixed(0)),
    (r"the other day", _fixed(-4, margin=3)),
    (r"{near}", _near_day),
]
_EDGE = r"[\p{Latin}\p{Cyrillic}\d]"
EXPRESSION = regex.compile(
    rf"(?<!{_EDGE})(?:"
    + "|".join(f"(?P<form{n}>{form.format(**PARTS)})" for n, (form, _) in enumerate(FORMS))
    + rf")(?!{_EDGE})"
)


def find_periods(text: str, today: date) -> list[Period]:
    """Every period that the text names, with relative ones counted from `today`."""
    periods = []
    for match in EXPRESSION.finditer(fold(text)):
        found = {name: value for name, value in match.groupdict().items() if value}
        read = next(read for n, (_, read) in enumerate(FORMS) if f"form{n}" in found)
        with suppress(ValueError, OverflowError):  # 31 February is no date.
            periods.append(read(found, today))
    return periods


def without_dates(text: str, *, keep_absolute: bool = False) -> str:
    """The folded text. As a word, one day's "yesterday" says nothing about another's."""

    def replace(match: regex.Match[str]) -> str:
        return match[0] if keep_absolute and (match["month"] or match["year"]) else " "

    return EXPRESSION.sub(replace, fold(text))
