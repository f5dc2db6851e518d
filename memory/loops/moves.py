"""Move an open loop as a message asks: "actually its thursday", "push it back a week".

This says where the loop goes. Whether the message is about the loop is for the caller to judge.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import TypeVar

import regex
from dateutil.relativedelta import relativedelta

from core.language.dates import find_rewritable
from core.language.dates.clock import START_OF_DAY, TimeOfDay, find_clocks, find_parts_of_day
from core.language.dates.finding import Expression
from core.language.dates.periods import a_weekday, around, nearest_weekday
from core.language.dates.repeats import DAY_CODES, Repeat, find_repeat
from core.language.dates.vocabulary import AMOUNT, COUNT, WEEKDAYS, count_of, word_of
from memory.capture.dates.due import DELAY, due_time, spread
from memory.loops.recurrence import Series, at_times, clean_rule, parts_of, rule_of
from memory.loops.rewording import with_day, with_repeat, with_times

T = TypeVar("T")
LONGEST_READ = 600
DAY_PARTS = ("BYDAY", "BYMONTHDAY")

# What follows these words is the time that no longer holds.
FORMER = regex.compile(
    r"(?ir)\b(?:not|isn'?t|from|instead of|rather than|was|no longer|can(?:'?t|not) (?:do|make))"
    r" (?:it )?(?:on |at |the )?"
)
BARE_HOUR = regex.compile(
    r"(?i)(?<=\b(?:to|for|till|it|that|it'?s|is|meant|now|from|not) )\w+"
    r"(?=\s*(?:[.,!?]|$)| (?:to|instead|not|now|then|please|on|in the|tomorrow|today|tonight)\b)"
)
LATER = regex.compile(r"(?i)\b(?:back|later|(?:postpon|delay|push|defer)\w*)\b")
EARLIER = regex.compile(r"(?i)\b(?:forward|earlier|sooner|moved? (?:\w+ )?up)\b")
SHIFT = regex.compile(
    rf"(?i)(?<!\bin (?:half )?)\b(?:(?P<half>half an)|{AMOUNT}|{COUNT}|another)"
    r" (?P<unit>min|hour|day|week|fortnight|month)(?:ute)?s?\b(?! ago)"
)
WEEK_AFTER = regex.compile(r"(?i)\bthe (?:following week|week after(?! next))\b")


@dataclass(frozen=True)
class Loop:
    text: str
    due_at: datetime | None = None
    repeat: str = ""


@dataclass(frozen=True)
class NewTiming:
    """What a message gives anew. What it leaves out stays as it was."""

    day: date | None = None
    times: Sequence[time] = ()
    repeat: Repeat | None = None


def move_loop(loop: Loop, message: str, at: datetime) -> Loop | None:
    """None if the message gives no new time. `at` is when it was said, in the person's zone."""
    message = message[:LONGEST_READ].replace("’", "'")
    try:
        due = loop.due_at and loop.due_at.astimezone(at.tzinfo)
        if due and loop.repeat:
            due = Series(loop.repeat, due).due(at)
        change = _read(message, due, at)
        if change.repeat or loop.repeat:
            return _move_series(loop, due or at, change, message, at)
        return _move_once(loop, due, change, at)
    except (ValueError, OverflowError):  # A rule that never falls due, or the calendar's end.
        return None


def _read(message: str, due: datetime | None, at: datetime) -> NewTiming:
    repeat = find_repeat(message)
    dates = list(find_rewritable(message))
    spans = [range(*found.match.span()) for found in dates]
    if repeat:
        spans.append(range(repeat.start, repeat.end))
        dates = [found for found in dates if found.match.start() not in spans[-1]]
    days = [
        day
        for found in dates
        if _is_new(message, found.match.start()) and (day := _day(found, due, at.date()))
    ]
    clocks = find_clocks(message, outside=spans, bare=BARE_HOUR) or find_parts_of_day(message)
    times = [_time(clock, due) for clock in clocks if _is_new(message, clock.start)]
    change = NewTiming(_last_other(days, due and due.date()), times, repeat)
    if change.day or clocks or repeat or not (moved := _shifted(message, due, at)):
        return change
    return NewTiming(moved.date(), [moved.time()])


def _is_new(message: str, start: int) -> bool:
    return not FORMER.match(message, endpos=start)


def _last_other(values: Sequence[T], current: T | None) -> T | None:
    """In "the Wednesday one is now on Friday", the first only says which loop is meant."""
    return next((value for value in reversed(values) if value != current), None)


def _day(found: Expression, due: datetime | None, today: date) -> date | None:
    match, old = found.match, max(due.date(), today) if due else today
    is_bare = not (found.form.anchored or match["month"] or match["unit"])
    # "The 14th" is the one near the loop, however far off that is.
    since = max(today, old - timedelta(days=14)) if is_bare and match["day"] else today
    if not (period := found.period(since, 1)) or period.last < today:
        return None
    if is_bare and not match["day"] and due:
        return _weekday_near(old, period.first.weekday(), today, match.string)
    if period.first == period.last or word_of(match, "unit") == "weekend":
        return max(period.first, today)
    # Another week means the same day of it. Another month is too vague to act on.
    is_week = period == around(period.first, "week")
    return period.first + timedelta(days=old.weekday()) if is_week and due else None


def _weekday_near(old: date, weekday: int, today: date, message: str) -> date:
    if weekday == old.weekday():
        return old
    before = nearest_weekday(old, weekday, -1)
    is_close = 0 < old.weekday() - weekday <= 3 and not LATER.search(message)
    goes_back = before > today and (is_close or EARLIER.search(message))
    return before if goes_back else nearest_weekday(old, weekday, 1)


def _time(clock: TimeOfDay, due: datetime | None) -> time:
    """For a loop at 20:00, "make it 9" is 21:00."""
    if clock.is_exact or due is None or clock.time.hour not in range(7, 12):
        return clock.time
    evening = clock.time.replace(hour=clock.time.hour + 12)
    return min(clock.time, evening, key=lambda option: abs(option.hour - due.hour))


def _shifted(message: str, due: datetime | None, at: datetime) -> datetime | None:
    if DELAY.search(message):
        return due_time(message, at)
    if due and WEEK_AFTER.search(message):
        return due + timedelta(weeks=1)
    shift, is_earlier = SHIFT.search(message), EARLIER.search(message)
    if not (due and shift and (is_earlier or LATER.search(message))):
        return None
    step = {
        "min": relativedelta(minutes=1),
        "hour": relativedelta(minutes=30 if shift["half"] else 60),
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "fortnight": relativedelta(weeks=2),
        "month": relativedelta(months=1),
    }[word_of(shift, "unit")]
    return due + step * count_of(shift) * (-1 if is_earlier else 1)


def _move_once(loop: Loop, due: datetime | None, change: NewTiming, at: datetime) -> Loop | None:
    clock = _last_other(change.times, due and due.time())
    if not (change.day or clock):
        return None
    day = change.day or (due or at).date()
    moved = datetime.combine(day, clock or (due.time() if due else START_OF_DAY), at.tzinfo)
    if not change.day and moved < at and not (due and due.date() < at.date()):
        moved += timedelta(days=1)
    text = loop.text
    if not due or moved.date() != due.date():
        text = with_day(text, a_weekday(moved.date()).name, due and due.date())
    return Loop(with_times(text, [clock]) if clock else text, moved)


def _move_series(
    loop: Loop, due: datetime, change: NewTiming, message: str, at: datetime
) -> Loop | None:
    text, parts = loop.text, parts_of(loop.repeat) if loop.repeat else {}
    series = Series(loop.repeat, (loop.due_at or due).astimezone(at.tzinfo))
    old_times = series.times_of_day() if parts else [due.time() if loop.due_at else START_OF_DAY]
    times = _new_times(old_times, change, message)
    if repeat := change.repeat:
        parts = _with_rhythm(parts, repeat)
        text = with_repeat(text, message[repeat.start : repeat.end])
    elif change.day and change.day != due.date():
        # "Move it to Thursday" says nothing clear about a daily loop, or one on several days.
        if parts["FREQ"] != "WEEKLY" or "," in parts.get("BYDAY", ""):
            return None
        parts["BYDAY"] = DAY_CODES[change.day.weekday()]
        text = with_repeat(text, WEEKDAYS[change.day.weekday()].title(), only_weekday=True)
    elif times == old_times:
        return None
    start = _restart(due, change, parts, at)
    if "COUNT" in parts:  # The series starts afresh, and must not grow longer by that.
        del parts["COUNT"]
        parts["UNTIL"] = f"{series.last():%Y%m%d}"
    rule = clean_rule(rule_of(at_times(parts, times)))
    if parts["FREQ"] == "HOURLY":
        start = datetime.combine(start.date(), times[0], at.tzinfo)
    text = with_times(text, times) if times != old_times else text
    moved = Loop(text, Series(rule, start).first(), rule)
    return None if moved == replace(loop, due_at=moved.due_at) and not change.day else moved


def _with_rhythm(parts: dict[str, str], repeat: Repeat) -> dict[str, str]:
    """ "Make it every other week" keeps the weekday, and any new rhythm keeps the end."""
    kept = ["UNTIL", "COUNT"]
    if parts.get("FREQ") == repeat.parts["FREQ"] != "DAILY":
        kept += [] if repeat.parts.keys() & DAY_PARTS else DAY_PARTS
    return repeat.parts | {name: parts[name] for name in kept if name in parts}


def _restart(due: datetime, change: NewTiming, parts: dict[str, str], at: datetime) -> datetime:
    """A rule that counts from its start, such as every other day, keeps its beat."""
    counts_from_start = "INTERVAL" in parts or not (
        parts["FREQ"] in ("HOURLY", "DAILY") or parts.keys() & DAY_PARTS
    )
    day = change.day or (due.date() if counts_from_start else at.date())
    return max(datetime.combine(day, time(), at.tzinfo), at.replace(second=0, microsecond=0))


def _new_times(old: list[time], change: NewTiming, message: str) -> list[time]:
    if change.repeat and change.repeat.times_a_day > 1:
        return spread(list(change.times or old[:1]), change.repeat.times_a_day)
    if change.repeat or (len(change.times) > 1 and " and " in message):
        return sorted(change.times) or old[:1]
    new = [clock for clock in change.times if clock not in old]
    if not new:
        return old
    # Of several doses, the one that the message names is moved, or else the nearest.
    named = [clock.time for clock in find_clocks(message) if clock.time in old]
    moved = named[0] if named else min(old, key=lambda clock: abs(clock.hour - new[-1].hour))
    return sorted(new[-1] if clock == moved else clock for clock in old)
