"""When an open loop falls due."""

from datetime import UTC, datetime, time, timedelta

import regex

from core.language.dates.periods import a_day
from core.language.dates.vocabulary import COUNT, count_of
from memory.capture.dates.mentions import find_mentions

START_OF_DAY = time(9)
END_OF_DAY = time(23, 59)
TIMES_OF_DAY = {
    "midnight": END_OF_DAY,
    "noon": time(12),
    "midday": time(12),
    "morning": START_OF_DAY,
    "afternoon": time(15),
    "evening": time(19),
    "tonight": time(20),
    "night": time(20),
}
TIME_OF_DAY = regex.compile(rf"(?i)\b(?:{'|'.join(TIMES_OF_DAY)})\b")
CLOCK = regex.compile(
    rf"(?i)(?<![\w:.])(?P<at>(?:at|by|around|@) ?)?(?P<half>half (?:past )?)?(?!an? ){COUNT}"
    r"(?:[:.](?P<minute>[0-5][0-9]))? ?(?P<meridiem>[ap]\.?m\b)?(?!\w)"
)
DELAY = regex.compile(rf"(?i)\bin (?:(?P<half>half an)|{COUNT}) (?P<unit>hour|hr|min)(?:ute)?s?\b")


def due_time(text: str, at: datetime) -> datetime | None:
    """A day with no hour is due at 09:00, or at its end if that has passed."""
    if delay := DELAY.search(text):
        minutes = (
            30 if delay["half"] else count_of(delay) * (1 if delay["unit"].lower() == "min" else 60)
        )
        return (at.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(at.tzinfo)
    mentions = find_mentions(text, at.date(), "open_loop")
    days = [day for mention in mentions if (day := mention.period.first) >= at.date()]
    clock = _clock(text, dates=[range(mention.start, mention.end) for mention in mentions])
    if not mentions:
        return _next_time(at, clock) if clock else None
    due = datetime.combine(days[0] if days else at.date(), clock or START_OF_DAY, at.tzinfo)
    return due if clock or due > at else datetime.combine(due.date(), END_OF_DAY, at.tzinfo)


def with_delay_resolved(text: str, due: datetime) -> str:
    return DELAY.sub(f"at {due:%H:%M} on {a_day(due.date()).name}", text)


def _next_time(at: datetime, clock: time) -> datetime:
    due = datetime.combine(at.date(), clock, at.tzinfo)
    return due if due > at else due + timedelta(days=1)


def _clock(text: str, dates: list[range]) -> time | None:
    named = TIME_OF_DAY.search(text)
    part = TIMES_OF_DAY[named[0].lower()] if named else None
    for match in CLOCK.finditer(text):
        is_time = match["at"] or match["minute"] or match["meridiem"]
        in_date = any(match.start("count") in span for span in dates)
        if is_time and not in_date and count_of(match) < 24:
            return time(_hour(match, part), 30 if match["half"] else int(match["minute"] or 0))
    return part


def _hour(match: regex.Match[str], part: time | None) -> int:
    hour = count_of(match)
    if match["meridiem"]:
        return hour % 12 + (12 if match["meridiem"][0] in "pP" else 0)
    # Few appointments are before seven in the morning.
    is_late = part.hour >= 12 if part else hour < 7 and not match["count"].startswith("0")
    return hour + 12 if is_late and hour < 12 else hour
