"""When an open loop falls due, and whether it repeats."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

import regex

from core.language.dates.clock import END_OF_DAY, START_OF_DAY, find_clocks, find_parts_of_day
from core.language.dates.periods import a_day, shifted
from core.language.dates.repeats import Repeat, find_repeat
from core.language.dates.vocabulary import COUNT, count_of, word_of
from memory.capture.dates.mentions import Mention, find_mentions
from memory.loops.recurrence import Series, at_times, clean_rule, rule_of

DELAY = regex.compile(rf"(?i)\bin (?:(?P<half>half an)|{COUNT}) (?P<unit>hour|hr|min)(?:ute)?s?\b")
LASTING = regex.compile(rf"(?i)\bfor (?:the next )?(?:{COUNT} )?(?P<unit>day|week|month)s?\b")
ENDING = regex.compile(r"(?ir)\b(?:until|till|through|up to) ")
WAKING_HOURS = 12


class Timing(NamedTuple):
    due_at: datetime | None = None
    repeat: str = ""


def schedule_of(text: str, at: datetime) -> Timing:
    mentions = find_mentions(text, at.date(), "open_loop")
    if repeat := find_repeat(text):
        with suppress(ValueError):  # "Every day until yesterday" never falls due.
            return _repeating(text, repeat, mentions, at)
    return Timing(_once(text, mentions, at))


def due_time(text: str, at: datetime) -> datetime | None:
    return schedule_of(text, at).due_at


def with_delay_resolved(text: str, due: datetime) -> str:
    return DELAY.sub(f"at {due:%H:%M} on {a_day(due.date()).name}", text)


def times_in(text: str, mentions: list[Mention]) -> list[time]:
    dates = [range(mention.start, mention.end) for mention in mentions]
    return [clock.time for clock in find_clocks(text, outside=dates) or find_parts_of_day(text)]


def spread(times: list[time], count: int) -> list[time]:
    """The times of "twice a day at 8": from the first, evenly over twelve hours."""
    if len(times) >= count:
        return times
    first = times[0]
    hours = (first.hour + WAKING_HOURS * n // (count - 1) for n in range(count))
    return [first.replace(hour=hour % 24) for hour in hours]


def _once(text: str, mentions: list[Mention], at: datetime) -> datetime | None:
    """A day with no hour is due at 09:00, or at its end if that has passed."""
    if delay := DELAY.search(text):
        unit = 1 if word_of(delay, "unit") == "min" else 60
        minutes = 30 if delay["half"] else count_of(delay) * unit
        return (at.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(at.tzinfo)
    days = [day for mention in mentions if (day := mention.period.first) >= at.date()]
    clock = next(iter(times_in(text, mentions)), None)
    if not mentions:
        return _next_time(at, clock) if clock else None
    due = datetime.combine(days[0] if days else at.date(), clock or START_OF_DAY, at.tzinfo)
    return due if clock or due > at else datetime.combine(due.date(), END_OF_DAY, at.tzinfo)


def _next_time(at: datetime, clock: time) -> datetime:
    due = datetime.combine(at.date(), clock, at.tzinfo)
    return due if due > at else due + timedelta(days=1)


def _repeating(text: str, repeat: Repeat, mentions: list[Mention], at: datetime) -> Timing:
    named = times_in(text, mentions)
    times = spread(named or [START_OF_DAY], repeat.times_a_day)
    parts = at_times(repeat.parts, times)
    endings = [m for m in mentions if ENDING.match(text, endpos=m.start)]
    day = next((m.period.first for m in mentions if m not in endings), at.date())
    start = max(datetime.combine(day, time(), at.tzinfo), at.replace(microsecond=0))
    if parts["FREQ"] == "HOURLY":
        gap = timedelta(hours=int(parts.get("INTERVAL", 1)))
        start = _next_time(start, times[0]) if named else start + gap
    else:
        start = start.replace(second=0)
    # "Every other Tuesday" begins with the coming one, whichever week that is in.
    each = {name: value for name, value in parts.items() if name != "INTERVAL"}
    first = Series(rule_of(each), start).first()
    if last := _last_day(text, endings, first.date()):
        parts["UNTIL"] = f"{last:%Y%m%d}"
    rule = clean_rule(rule_of(parts))
    return Timing(Series(rule, first).first(), rule)


def _last_day(text: str, endings: list[Mention], first: date) -> date | None:
    if endings:
        return endings[0].period.last
    lasting = LASTING.search(text)
    if lasting is None:
        return None
    return shifted(first, word_of(lasting, "unit"), count_of(lasting)) - timedelta(days=1)
