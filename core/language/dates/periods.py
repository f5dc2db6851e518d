"""Calendar arithmetic, and the words for its results."""

from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

# Not from `calendar`, whose names follow the server's locale.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}


@dataclass(frozen=True)
class Period:
    """A stretch of time, named only as exactly as the speaker named it."""

    first_day: date
    name: str
    preposition: str = "in"


def a_day(day: date, part: str = "") -> Period:
    return Period(day, f"the {part} of {_spelt(day)}" if part else _spelt(day), "on")


def a_weekday(day: date, part: str = "") -> Period:
    name = f"{WEEKDAYS[day.weekday()].title()} {_spelt(day)}"
    return Period(day, f"the {part} of {name}" if part else name, "on")


def around(day: date, unit: str) -> Period:
    """The day, week, weekend, month or year that holds `day`."""
    monday = day - timedelta(days=day.weekday())
    saturday = monday + timedelta(days=5)
    return {
        "day": a_day(day),
        "week": Period(monday, f"the week of {_spelt(monday)}"),
        "weekend": Period(saturday, f"the weekend of {_spelt(saturday)}", "on"),
        "month": Period(day.replace(day=1), f"{MONTHS[day.month - 1].title()} {day.year}"),
        "year": Period(day.replace(month=1, day=1), str(day.year)),
    }[unit]


def shifted(day: date, unit: str, count: int) -> date:
    if unit in ("month", "year"):
        return day + relativedelta(months=count * (12 if unit == "year" else 1))
    return day + timedelta(days=count * (1 if unit == "day" else 7))


def nearest_weekday(today: date, name: str, direction: int) -> date:
    """The first such day after today (direction 1) or the last one before it (-1)."""
    distance = (WEEKDAYS.index(name) - today.weekday()) * direction % 7 or 7
    return today + timedelta(days=distance * direction)


def nearest_date(today: date, month: int, day: int, direction: int) -> date | None:
    """The nearest such date in that direction, today included; None if there is no such date."""
    for years in range(9):
        found = today + relativedelta(years=years * direction, month=month, day=day)
        if found.day == day and (found - today).days * direction >= 0:
            return found
    return None


def a_season(today: date, name: str, step: int) -> Period:
    """This (0), last (-1) or next (1) season, in the northern hemisphere."""
    starts = [date(today.year + years, SEASONS[name], 1) for years in range(-2, 2)]
    if step < 0:
        start = max(day for day in starts if shifted(day, "month", 3) <= today)
    elif step > 0:
        start = min(day for day in starts if day > today)
    else:
        start = min(starts, key=lambda day: abs((day - today).days + 45))
    years = f"{start.year}/{(start.year + 1) % 100:02}" if name == "winter" else start.year
    return Period(start, f"{name} {years}")


def _spelt(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1].title()} {day.year}"
