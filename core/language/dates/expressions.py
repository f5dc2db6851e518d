"""The forms that a date takes in English, each with the function that reads it.

A reader gets the match, today's date and the direction in time (-1 or 1) of the sentence's tense.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import TypeAlias

import regex

from core.language.dates import periods
from core.language.dates.periods import MONTHS, SEASONS, WEEKDAYS, Period
from core.language.wordlists import SHARED, read_table

Match: TypeAlias = regex.Match[str]

NAMED_DAYS = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "earlier today": 0,
    "later today": 0,
    "today": 0,
    "tomorrow": 1,
}
STEPS = {"this past": -1, "this coming": 1, "last": -1, "this": 0, "next": 1}
NUMBERS = {"a": 1, "an": 1} | {
    word: number
    for number, word in enumerate(read_table(SHARED, "data/numbers.toml")["words"], start=1)
}
SHORT_MONTHS = [name[:3] for name in MONTHS]

STEP = f"(?P<step>{'|'.join(STEPS)})"
PART = "(?P<part>morning|afternoon|evening|night)"
WEEKDAY = f"(?P<weekday>{'|'.join(WEEKDAYS)})"
MONTH = f"(?P<month>{'|'.join([*MONTHS, 'sept', *SHORT_MONTHS])})"
DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?"
COUNT = f"(?P<count>[0-9]{{1,2}}|{'|'.join(NUMBERS)})"
UNIT = "(?P<unit>day|weekend|week|month|year)"
YEAR = r"(?:,? (?P<year>(?:19|20)[0-9]{2}))?"
DAY_AND_MONTH = f"(?:(?:the )?{DAY} (?:of )?{MONTH}|{MONTH} (?:the )?{DAY})"
SOME = "(?:a few|few|a couple of|a couple|several|some)"
ROUGHLY = "(?P<roughly>(?:about|around|almost|nearly|over) )?"


@dataclass(frozen=True)
class Expression:
    """`anchored` ones, unlike "on Friday", mean one particular time in any sentence."""

    source: str
    read: Callable[[Match, date, int], Period | None]
    anchored: bool = True

    def matches(self, text: str) -> list[Match]:
        return list(self._pattern.finditer(text))

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return regex.compile(rf"(?i)(?<![\w/`:.-])(?:{self.source})(?![\w/`-]|:\d)")


def count_of(match: Match) -> int:
    return NUMBERS.get(match["count"].lower()) or int(match["count"])


def _word(match: Match, group: str) -> str:
    return (match.groupdict().get(group) or "").lower()


def _month(match: Match) -> int:
    return SHORT_MONTHS.index(_word(match, "month")[:3]) + 1


def _named_day(match: Match, today: date, direction: int) -> Period:
    day = today + timedelta(days=NAMED_DAYS[_word(match, "name")])
    return periods.a_day(day, _word(match, "part"))


def _part_of_day(match: Match, today: date, direction: int) -> Period:
    day = today - timedelta(days=_word(match, "last") != "")
    return periods.a_day(day, _word(match, "part") or "evening")


def _weekday_of_week(match: Match, today: date, direction: int) -> Period:
    week = periods.around(periods.shifted(today, "week", STEPS[_word(match, "step")]), "week")
    day = week.first_day + timedelta(days=WEEKDAYS.index(_word(match, "weekday")))
    return periods.a_weekday(day)


def _weekday(match: Match, today: date, direction: int) -> Period:
    step = _word(match, "step")
    day = periods.nearest_weekday(today, _word(match, "weekday"), STEPS.get(step) or direction)
    distance = abs((day - today).days)
    if step == "next" and distance == 1:  # Nobody calls tomorrow "next Thursday".
        day += timedelta(days=7)
    if step == "this" and distance == 7:
        day = today
    return periods.a_weekday(day, _word(match, "part"))


def _stepped_unit(match: Match, today: date, direction: int) -> Period:
    unit, step = _word(match, "unit"), STEPS.get(_word(match, "step"), 0)
    if unit == "weekend" and not step and direction < 0 and today.weekday() < 5:
        step = -1
    return periods.around(periods.shifted(today, unit, step), unit)


def _season(match: Match, today: date, direction: int) -> Period:
    return periods.a_season(today, _word(match, "season"), STEPS[_word(match, "step")])


def _counted(match: Match, today: date, direction: int) -> Period | None:
    is_ago = bool(_word(match, "ago"))
    if not is_ago and direction < 0:  # "I read it in two days" is a duration.
        return None
    unit, count = _word(match, "unit"), count_of(match)
    period = periods.around(periods.shifted(today, unit, -count if is_ago else count), unit)
    return replace(period, preposition="around") if _word(match, "roughly") else period


def _vaguely_ago(match: Match, today: date, direction: int) -> Period:
    amount = _word(match, "amount") or "a few days"
    return Period(today, f"{amount} before {periods.a_day(today).name}", "")


def _named_month(match: Match, today: date, direction: int) -> Period | None:
    step = STEPS.get(_word(match, "step"), 0)
    start = periods.shifted(today.replace(day=1), "month", step)
    day = periods.nearest_date(start, _month(match), 1, step or direction)
    return periods.around(day, "month") if day else None


def _calendar_date(match: Match, today: date, direction: int) -> Period | None:
    if year := _word(match, "year"):
        today, direction = date(int(year), 1, 1), 1
    day = periods.nearest_date(today, _month(match), int(match["day"]), direction)
    return periods.a_day(day) if day else None


def _day_of_month(match: Match, today: date, direction: int) -> Period | None:
    days = (today + timedelta(days=distance * direction) for distance in range(62))
    return next((periods.a_day(day) for day in days if day.day == int(match["day"])), None)


def _iso_date(match: Match, today: date, direction: int) -> Period | None:
    try:
        return periods.a_day(date.fromisoformat(match[0]))
    except ValueError:
        return None


# Where two overlap, the earlier one wins.
EXPRESSIONS = (
    Expression(r"20[0-9]{2}-[0-9]{2}-[0-9]{2}", _iso_date, anchored=False),
    Expression(
        rf"(?:{STEP} )?(?:{WEEKDAY},? )?{DAY_AND_MONTH}{YEAR}",
        _calendar_date,
        anchored=False,
    ),
    Expression(
        rf"(?:{WEEKDAY} )?the {DAY}(?<=st|nd|rd|th)(?= at | and |[.,]|$)",
        _day_of_month,
        anchored=False,
    ),
    Expression(rf"(?P<name>{'|'.join(NAMED_DAYS)})(?: {PART})?", _named_day),
    Expression(
        rf"tonight|(?:earlier )?this {PART}|(?<!the |my |our )(?P<last>last) {PART}", _part_of_day
    ),
    Expression(rf"{WEEKDAY} (?:of )?{STEP} week|{STEP} week,? (?:on )?{WEEKDAY}", _weekday_of_week),
    Expression(rf"(?<!the ){STEP} {WEEKDAY}(?: {PART})?", _weekday),
    Expression(
        rf"(?<!\b(?:a|the|one|first|second|third|last|next|black|good) ){WEEKDAY}(?: {PART})?",
        _weekday,
        anchored=False,
    ),
    Expression(
        rf"(?<!the |my |our |her |his )(?:earlier |later )?{STEP} (?!day){UNIT}", _stepped_unit
    ),
    Expression(r"(?:over|at) the (?P<unit>weekend)(?! of)", _stepped_unit, anchored=False),
    Expression(rf"(?<!the ){STEP} (?P<season>{'|'.join(SEASONS)})", _season),
    Expression(rf"(?<!the ){STEP} (?!may [a-z]){MONTH}", _named_month),
    Expression(
        rf"(?P<amount>{SOME} (?:day|week|month|year)s) (?:ago|back)|the other day",
        _vaguely_ago,
    ),
    Expression(rf"(?<!and |half |ty ){ROUGHLY}{COUNT} {UNIT}s? (?P<ago>ago)", _counted),
    Expression(rf"in {ROUGHLY}{COUNT} {UNIT}s?(?:'? time)?", _counted, anchored=False),
    Expression(
        rf"(?<=\b(?:in|by|since|until|before|from) ){MONTH}(?!,? [0-9]|'s)",
        _named_month,
        anchored=False,
    ),
)
