"""Spans of whole days, the calendar arithmetic that makes them, and the words for them."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from core.language.dates.vocabulary import MONTHS, SEASONS, WEEKDAYS


@dataclass(frozen=True, slots=True)
class Period:
    first: date
    last: date
    name: str = field(default="", compare=False)
    """Only as exact as the speaker was: "May 2023", "the evening of 3 May 2023"."""
    preposition: str = field(default="in", compare=False)

    def __str__(self) -> str:
        return f"{self.first}/{self.last}"


def a_day(day: date, part: str = "") -> Period:
    return Period(day, day, f"the {part} of {_spelt(day)}" if part else _spelt(day), "on")


def a_weekday(day: date, part: str = "") -> Period:
    name = f"{WEEKDAYS[day.weekday()].title()} {_spelt(day)}"
    return Period(day, day, f"the {part} of {name}" if part else name, "on")


def around(day: date, unit: str) -> Period:
    """The day, week, weekend, month or year that holds `day`."""
    monday = day - timedelta(days=day.weekday())
    saturday, sunday = monday + timedelta(days=5), monday + timedelta(days=6)
    match unit:
        case "week":
            return Period(monday, sunday, f"the week of {_spelt(monday)}")
        case "weekend":
            return Period(saturday, sunday, f"the weekend of {_spelt(saturday)}", "on")
        case "month":
            return _months(day.replace(day=1), 1, f"{MONTHS[day.month - 1].title()} {day.year}")
        case "year":
            return _months(day.replace(month=1, day=1), 12, str(day.year))
    return a_day(day)


def shifted(day: date, unit: str, count: int) -> date:
    if unit in ("month", "year"):
        return day + relativedelta(months=count * (12 if unit == "year" else 1))
    return day + timedelta(days=count * (1 if unit == "day" else 7))


def nearest_weekday(today: date, weekday: int, direction: int) -> date:
    """The first such day after today (direction 1) or the last one before it (-1)."""
    distance = (weekday - today.weekday()) * direction % 7 or 7
    return today + timedelta(days=distance * direction)


def nearest_date(today: date, month: int, day: int, direction: int) -> date | None:
    """The nearest such date in that direction, today included; None if there is no such date."""
    for years in range(9):
        found = today + relativedelta(years=years * direction, month=month, day=day)
        if found.day == day and (found - today).days * direction >= 0:
            return found
    return None


def a_season(name: str, year: int) -> Period:
    years = f"{year}/{(year + 1) % 100:02}" if name == "winter" else year
    return _months(date(year, SEASONS[name], 1), 3, f"{name} {years}")


def nearest_season(today: date, name: str, step: int) -> Period:
    """This (0), last (-1) or next (1) season."""
    seasons = [a_season(name, today.year + years) for years in range(-2, 2)]
    if step < 0:
        return [season for season in seasons if season.last < today][-1]
    if step > 0:
        return next(season for season in seasons if season.first > today)
    return min(seasons, key=lambda season: abs((season.first - today).days + 45))


def _months(first: date, count: int, name: str) -> Period:
    return Period(first, first + relativedelta(months=count, days=-1), name)


def _spelt(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1].title()} {day.year}"
