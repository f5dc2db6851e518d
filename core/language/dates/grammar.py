"""The forms that a date takes, each with the function that reads it.

A reader gets the match, today's date and the sentence's direction in time: back (-1), forward (1)
or unknown (0). Memory is mostly of the past, so an unknown direction leans that way.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import TypeAlias

import regex

from core.language.dates import periods
from core.language.dates.periods import Period
from core.language.dates.vocabulary import (
    AMOUNT,
    COUNT,
    DAY,
    MONTH,
    MONTH_NUMBERS,
    NAMED_DAYS,
    PART,
    SEASON,
    STEP,
    STEPS,
    UNIT,
    UNITS,
    WEEKDAY,
    WEEKDAY_NUMBERS,
    YEAR,
    any_of,
    count_of,
    word_of,
)

Match: TypeAlias = regex.Match[str]


@dataclass(frozen=True)
class Form:
    source: str
    read: Callable[[Match, date, int], Period | None]
    anchored: bool = True
    """Whether it means one particular time in any sentence, as "on Friday" does not."""
    rewritable: bool = True
    """Whether a memo may have it written out as a full date."""
    needs_tense: bool = False
    """Search knows no tense, and so passes over it."""


def _step(match: Match) -> int:
    return STEPS.get(word_of(match, "step"), 0)


def _unit(match: Match) -> str:
    return UNITS[word_of(match, "unit")]


def _month_number(word: str) -> int:
    return MONTH_NUMBERS.get(word.lower()) or int(word)


def _named_day(match: Match, today: date, direction: int) -> Period:
    day = today + timedelta(days=NAMED_DAYS[word_of(match, "name")])
    return periods.a_day(day, word_of(match, "part"))


def _part_of_day(match: Match, today: date, direction: int) -> Period:
    day = today - timedelta(days=word_of(match, "last") != "")
    return periods.a_day(day, word_of(match, "part") or "evening")


def _weekday_of_week(match: Match, today: date, direction: int) -> Period:
    monday = periods.around(periods.shifted(today, "week", _step(match)), "week").first
    return periods.a_weekday(monday + timedelta(days=WEEKDAY_NUMBERS[word_of(match, "weekday")]))


def _weekday(match: Match, today: date, direction: int) -> Period:
    is_this = bool(match["step"]) and not _step(match)
    direction = _step(match) or direction or (1 if is_this else -1)
    day = periods.nearest_weekday(today, WEEKDAY_NUMBERS[word_of(match, "weekday")], direction)
    distance = abs((day - today).days)
    if word_of(match, "step") == "next" and distance == 1:  # Nobody calls tomorrow "next Thursday".
        day += timedelta(days=7)
    return periods.a_weekday(today if is_this and distance == 7 else day, word_of(match, "part"))


def _stepped_unit(match: Match, today: date, direction: int) -> Period:
    unit, step = _unit(match), _step(match)
    if unit == "weekend" and not step and direction < 0 and today.weekday() < 5:
        step = -1
    return periods.around(periods.shifted(today, unit, step), unit)


def _season(match: Match, today: date, direction: int) -> Period:
    if match["year"]:
        return periods.a_season(word_of(match, "season"), int(match["year"]))
    return periods.nearest_season(today, word_of(match, "season"), _step(match))


def _counted(match: Match, today: date, direction: int) -> Period | None:
    if not match["ago"] and direction < 0:  # "I read it in two days" is a duration.
        return None
    unit, count = _unit(match), count_of(match)
    period = periods.around(periods.shifted(today, unit, -count if match["ago"] else count), unit)
    return replace(period, preposition="around") if match["roughly"] else period


def _vaguely_ago(match: Match, today: date, direction: int) -> Period:
    before = f"before {periods.a_day(today).name}"
    if not match["amount"]:
        return Period(today - timedelta(7), today - timedelta(1), f"a few days {before}", "")
    about = periods.around(periods.shifted(today, _unit(match), -count_of(match)), _unit(match))
    return replace(
        about, name=f"{word_of(match, 'amount')} {_unit(match)}s {before}", preposition=""
    )


def _latest(match: Match, today: date, direction: int) -> Period:
    start = periods.shifted(today, _unit(match), -count_of(match))
    return Period(periods.around(start, _unit(match)).first, today)


def _year(match: Match, today: date, direction: int) -> Period:
    return periods.around(date(int(match["year"]), 1, 1), "year")


def _month(match: Match, today: date, direction: int) -> Period | None:
    if match["step"] and not _step(match) and not direction:
        today, direction = today.replace(month=1, day=1), 1
    start = periods.shifted(today.replace(day=1), "month", _step(match))
    day = _date(match, start, _step(match) or direction, day=1)
    return periods.around(day, "month") if day else None


def _calendar_date(match: Match, today: date, direction: int) -> Period | None:
    day = _date(match, today, direction or _step(match), int(match["day"]))
    return periods.a_day(day) if day else None


def _date(match: Match, today: date, direction: int, day: int) -> date | None:
    month = _month_number(word_of(match, "month"))
    if match["year"]:
        return date(int(match["year"]), month, day)
    if not direction:  # In the latest such month that has begun.
        return date(today.year - (month > today.month), month, day)
    return periods.nearest_date(today, month, day, direction)


def _day_of_month(match: Match, today: date, direction: int) -> Period | None:
    days = (today + timedelta(days=distance * direction) for distance in range(62))
    return next((periods.a_day(day) for day in days if day.day == int(match["day"])), None)


def _days_of_month(match: Match, today: date, direction: int) -> Period | None:
    first, last = (_date(match, today, direction, int(day)) for day in match.captures("day"))
    return Period(first, last) if first and last and first <= last else None


def _run_of_months(match: Match, today: date, direction: int) -> Period | None:
    first, last = map(_month_number, match.captures("month"))
    wraps, years = last < first, [int(year) for year in match.captures("year")]
    if len(years) == 1 and match.start("year") > match.start("month"):
        years.insert(0, years[0] - wraps)
    start = date(years[0] if years else today.year - (first > today.month), first, 1)
    end = date(years[1] if len(years) > 1 else start.year + wraps, last, 1)
    return Period(start, periods.around(end, "month").last) if start <= end else None


TO = r"(?: ?[-–—] ?| (?:to|until|till|through|по|до) )"
BETWEEN = r"\b(?:between|между) "
DURING = r"\b(?:in|during|of|since|around|early|mid|late|в|с|за|начале|середине|конце)[ -]"
IN_YEAR = rf"(?:,? (?:of )?{YEAR})?"
DAY_AND_MONTH = rf"(?:(?:the )?{DAY} (?:of )?{MONTH}|{MONTH}\.? (?:the )?{DAY})"
TWO_DAYS = rf"{DAY}(?:{TO}| (?:and|и) )(?:the )?{DAY}"
ROUGHLY = "(?P<roughly>(?:about|around|almost|nearly|over) )?"
MANY = f"(?:{AMOUNT}|{COUNT})"

# Where two start at one place, the earlier in this list is taken.
FORMS = (
    Form(rf"(?:the )?{TWO_DAYS} (?:of )?{MONTH}{IN_YEAR}", _days_of_month, rewritable=False),
    Form(
        rf"{MONTH} {TWO_DAYS}(?! (?:{any_of(MONTH_NUMBERS)})\b){IN_YEAR}",
        _days_of_month,
        rewritable=False,
    ),
    Form(
        rf"{MONTH}{IN_YEAR}(?:{TO}|(?<={BETWEEN}.{{3,15}}) (?:and|и) )"
        rf"{MONTH}(?! [0-9]{{1,2}}\b){IN_YEAR}",
        _run_of_months,
        rewritable=False,
    ),
    Form(rf"{YEAR}[-/](?P<month>[01]?[0-9])[-/]{DAY}", _calendar_date, anchored=False),
    Form(rf"{DAY}\.(?P<month>[01]?[0-9])\.{YEAR}", _calendar_date, anchored=False),
    Form(rf"(?:{YEAR}年)?(?P<month>[01]?[0-9])月{DAY}[日号]", _calendar_date, rewritable=False),
    Form(rf"(?:{YEAR}年)?(?P<month>[01]?[0-9])月", _month, rewritable=False),
    Form(
        rf"(?:{STEP} )?(?:{WEEKDAY},? )?{DAY_AND_MONTH}(?:,? ?{YEAR})?",
        _calendar_date,
        anchored=False,
    ),
    Form(
        rf"(?:(?:{STEP} )?{WEEKDAY} )?the {DAY}(?<=st|nd|rd|th)(?= at | and | instead|[.,]|$)",
        _day_of_month,
        anchored=False,
        needs_tense=True,
    ),
    Form(rf"{MONTH}\.?,? (?:of )?{YEAR}", _month, rewritable=False),
    Form(rf"{SEASON},? (?:of )?{YEAR}", _season, rewritable=False),
    Form(rf"(?<={DURING}){YEAR}", _year, rewritable=False),
    Form(rf"(?P<name>{any_of(NAMED_DAYS)})(?: {PART})?", _named_day),
    Form(
        rf"tonight|(?:earlier )?this {PART}|(?<!the |my |our )(?P<last>last) {PART}", _part_of_day
    ),
    Form(rf"{WEEKDAY} (?:of )?{STEP} week|{STEP} week,? (?:on )?{WEEKDAY}", _weekday_of_week),
    Form(rf"(?<!the ){STEP} {WEEKDAY}(?: {PART})?", _weekday),
    Form(rf"(?<=\b(?:on|во?) ){WEEKDAY}(?: {PART})?", _weekday, anchored=False),
    Form(
        rf"(?<!\b(?:a|the|one|first|second|third|last|next|black|good) ){WEEKDAY}(?: {PART})?",
        _weekday,
        anchored=False,
        needs_tense=True,
    ),
    Form(rf"(?:last|past|последни[еи]|последнюю) {MANY} {UNIT}s?", _latest, rewritable=False),
    Form(
        rf"(?:(?:in|within|over|during|for) the last|the past|последни[еи]|последнюю)"
        rf" {UNIT}s?(?! of)",
        _latest,
        rewritable=False,
    ),
    Form(
        rf"(?<!the |my |our |her |his )(?:earlier |later )?{STEP} (?!day){UNIT}(?! of\b)",
        _stepped_unit,
    ),
    Form(
        r"(?:over|at) the (?P<unit>weekend)(?! of)", _stepped_unit, anchored=False, needs_tense=True
    ),
    Form(rf"(?<!the ){STEP} {SEASON}", _season),
    Form(rf"(?<!the ){STEP} (?!may [a-z]){MONTH}(?!,? [0-9]{{4}})", _month),
    Form(rf"{AMOUNT} {UNIT}s? (?:ago|back|назад)|the other day", _vaguely_ago),
    Form(rf"(?<!and |half |ty ){ROUGHLY}{COUNT} {UNIT}s? (?P<ago>ago)", _counted),
    Form(
        rf"{COUNT} {UNIT}s? (?P<ago>back)|(?:{COUNT} )?{UNIT} (?P<ago>назад)",
        _counted,
        rewritable=False,
    ),
    Form(rf"in {ROUGHLY}{COUNT} {UNIT}s?(?:'? time)?", _counted, anchored=False, needs_tense=True),
    Form(rf"(?<={DURING}){MONTH}", _month, rewritable=False),
    Form(
        rf"(?<=\b(?:in|by|since|until|before|from) ){MONTH}(?!,? [0-9]|'s)",
        _month,
        anchored=False,
        needs_tense=True,
    ),
)
