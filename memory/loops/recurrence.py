"""When a repeating memo is due, from its iCalendar RRULE (RFC 5545).

A memo stores the start of its series, and the occurrence is worked out when it is read. So it is
right as of any time, and no job has to keep it so.
"""

import calendar
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from itertools import islice, product

from dateutil.parser import isoparse
from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

_ALWAYS = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYSECOND"}
_WEEKLY = _ALWAYS | {"BYDAY", "BYHOUR", "BYMINUTE"}
# Other mixtures can make dateutil search thousands of years for the next occurrence.
ALLOWED_PARTS = {
    "HOURLY": _ALWAYS,
    "DAILY": _WEEKLY | {"BYSETPOS"},
    "WEEKLY": _WEEKLY,
    "MONTHLY": _WEEKLY | {"BYSETPOS", "BYMONTHDAY"},
    "YEARLY": _WEEKLY | {"BYSETPOS", "BYMONTHDAY", "BYMONTH"},
}
MOST_TIMES_A_DAY = {"DAILY": 24, "WEEKLY": 24}
LARGEST_NUMBER = 1000
STEPS = {"HOURLY": timedelta(hours=1), "DAILY": timedelta(days=1), "WEEKLY": timedelta(weeks=1)}
RULE = re.compile(r"[A-Z]+=[-+,\w]+(?:;[A-Z]+=[-+,\w]+)*", re.ASCII)
TIME_PARTS = ("BYHOUR", "BYMINUTE", "BYSECOND")


def parts_of(rule: str) -> dict[str, str]:
    return {name: value for name, _, value in (part.partition("=") for part in rule.split(";"))}


def rule_of(parts: Mapping[str, str]) -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items())


def at_times(parts: Mapping[str, str], times: Sequence[time]) -> dict[str, str]:
    """The rule at these times of day, in place of those that it had."""
    frequency = parts["FREQ"]
    dropped = (*TIME_PARTS, "BYSETPOS") if frequency == "DAILY" else TIME_PARTS
    kept = {name: value for name, value in parts.items() if name not in dropped}
    if frequency == "HOURLY":
        return kept
    hours, minutes = sorted({t.hour for t in times}), sorted({t.minute for t in times})
    # A rule takes every hour with every minute, so 8:00 and 20:30 have to be picked out of four.
    grid = [time(*pair) for pair in product(hours, minutes)]
    places = [place for place, clock in enumerate(grid, start=1) if clock in times]
    is_whole = len(places) == len(grid)
    if len(grid) > MOST_TIMES_A_DAY.get(frequency, 1) or not (is_whole or frequency == "DAILY"):
        return at_times(parts, times[:1])
    lists = {"BYHOUR": hours, "BYMINUTE": minutes, **({} if is_whole else {"BYSETPOS": places})}
    return kept | {name: ",".join(map(str, values)) for name, values in lists.items()}


def clean_rule(text: str) -> str:
    """The rule as it is stored. Raises ValueError, with the cause, if it cannot be used."""
    rule = text.strip().upper().removeprefix("RRULE:").rstrip(";")
    parts = parts_of(rule)
    if not RULE.fullmatch(rule) or len(parts) <= rule.count(";"):
        raise ValueError("Expected an iCalendar RRULE, such as FREQ=WEEKLY;BYDAY=MO,TH;BYHOUR=8.")
    if (frequency := parts.get("FREQ", "")) not in ALLOWED_PARTS:
        raise ValueError(f"FREQ must be one of: {', '.join(ALLOWED_PARTS)}.")
    if unknown := parts.keys() - ALLOWED_PARTS[frequency]:
        raise ValueError(f"{min(unknown)} cannot be used with FREQ={frequency}.")
    for name in parts.keys() & {"INTERVAL", "COUNT"}:
        if not (parts[name].isdigit() and 1 <= int(parts[name]) <= LARGEST_NUMBER):
            raise ValueError(f"{name} must be from 1 to {LARGEST_NUMBER}.")
    hours, minutes, seconds = (parts.get(name, "").count(",") + 1 for name in TIME_PARTS)
    if hours * minutes * seconds > (most := MOST_TIMES_A_DAY.get(frequency, 1)):
        raise ValueError(f"With FREQ={frequency} it can name at most {most} of a day's times.")
    return rule


@dataclass(frozen=True)
class Series:
    """`start` is in the time zone whose clocks the series follows."""

    rule: str
    start: datetime

    def first(self) -> datetime:
        """Raises ValueError, with the cause, if there is no occurrence."""
        try:
            found = next(self._from(self.start), None) if self._recurs() else None
        except (ValueError, IndexError, OverflowError) as error:
            raise ValueError(f"This is not a valid RRULE: {error}.") from None
        if found is None:
            raise ValueError("With this `due_at`, the rule never falls due.")
        return found

    def due(self, at: datetime) -> datetime:
        """The occurrence that is due or next, or the last of a series that has ended.

        One stays due for the rest of its day, or until another on that day is nearer.
        """
        last, coming = self.around(at)
        if last is None or coming is None:
            return last or coming or self.start
        today = at.astimezone(self.start.tzinfo).date()
        is_nearer = coming.timestamp() - at.timestamp() < at.timestamp() - last.timestamp()
        return coming if last.date() < today or (coming.date() == today and is_nearer) else last

    def around(self, at: datetime) -> tuple[datetime | None, datetime | None]:
        """The occurrences on either side of a time. One at that very time is the earlier."""
        last = None
        for occurrence in self._from(at):
            if occurrence.timestamp() > at.timestamp():
                return last, occurrence
            last = occurrence
        return last, None

    def last(self) -> datetime:
        """Only for a rule with COUNT or UNTIL."""
        return self.around(datetime(9000, 1, 1, tzinfo=UTC))[0] or self.start

    def times_of_day(self) -> list[time]:
        if "," not in "".join(parts_of(self.rule).get(name, "") for name in TIME_PARTS):
            return [self.first().time()]
        some = islice(self._from(self.start), 2 * MOST_TIMES_A_DAY["DAILY"])
        return sorted({occurrence.time() for occurrence in some})

    def _from(self, at: datetime) -> Iterator[datetime]:
        """Occurrences in order, from a little before `at`."""
        parts, zone = parts_of(self.rule), self.start.tzinfo
        until = self._until(parts.pop("UNTIL", ""))
        near = min(at, until or at).astimezone(zone).replace(tzinfo=None)
        start = _skipped_to(near, self.start.replace(tzinfo=None), parts)
        # The rule runs on the wall clock, which keeps 08:00 at 08:00 across daylight saving.
        for wall in rrulestr(rule_of(parts), dtstart=start):
            # By way of UTC, a time that the clocks skip becomes the one after the change.
            occurrence = wall.replace(tzinfo=zone).astimezone(UTC).astimezone(zone)
            if until and occurrence > until:
                return
            yield occurrence

    def _until(self, written: str) -> datetime | None:
        if not written:
            return None
        until = isoparse(written if "T" in written else f"{written}T235959")
        return until if until.tzinfo else until.replace(tzinfo=self.start.tzinfo)

    def _recurs(self) -> bool:
        """dateutil gives up only in the year 9999, so try it in a like year shortly before."""
        february = calendar.monthrange(self.start.year, 2)
        year = next(y for y in range(9990, 0, -1) if calendar.monthrange(y, 2) == february)
        parts = {name: value for name, value in parts_of(self.rule).items() if name != "UNTIL"}
        return any(rrulestr(rule_of(parts), dtstart=self.start.replace(year=year, tzinfo=None)))


def _skipped_to(near: datetime, start: datetime, parts: Mapping[str, str]) -> datetime:
    """A later start for the same series, since dateutil walks through every occurrence."""
    if "COUNT" in parts:
        return start
    interval = int(parts.get("INTERVAL", 1))
    if step := STEPS.get(parts["FREQ"]):
        # Eight steps back, because a daily rule may name only one day of the week.
        return start + step * interval * max(0, (near - start) // (step * interval) - 8)
    years = 4 * interval  # Four, so that 29 February stays itself.
    return start + relativedelta(years=years * max(0, (near.year - start.year) // years - 1))
