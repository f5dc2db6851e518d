"""Puts the distance between two times into words."""

from datetime import datetime

# (fewer days than this, days in the unit, the unit)
_SCALES = ((7, 1, "day"), (30, 7, "week"), (365, 30, "month"))
_ONE_AGO = {"day": "yesterday", "week": "last week", "month": "last month", "year": "last year"}
_ONE_AHEAD = {"day": "tomorrow", "week": "in a week", "month": "in a month", "year": "in a year"}


def age_in_words(then: datetime, now: datetime) -> str:
    """Days are calendar days in the time zone of `now`."""
    days = (now.date() - then.astimezone(now.tzinfo).date()).days
    if days == 0:
        return "today"
    count, unit = _in_units(abs(days))
    if count == 1:
        return _ONE_AGO[unit] if days > 0 else _ONE_AHEAD[unit]
    return f"{count} {unit}s ago" if days > 0 else f"in {count} {unit}s"


def _in_units(days: int) -> tuple[int, str]:
    for below, length, unit in _SCALES:
        if days < below:
            return days // length, unit
    return days // 365, "year"
