"""Times of day in English: "at half past three", "8pm", "in the evening"."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time

import regex

from core.language.dates.vocabulary import COUNT, count_of

START_OF_DAY = time(9)
END_OF_DAY = time(23, 59)
PARTS_OF_DAY = {
    "midnight": END_OF_DAY,
    "noon": time(12),
    "midday": time(12),
    "lunchtime": time(13),
    "morning": START_OF_DAY,
    "afternoon": time(15),
    "evening": time(19),
    "tonight": time(20),
    "nightly": time(20),
    "night": time(20),
    "bedtime": time(22),
}
PART_OF_DAY = regex.compile(rf"(?i)\b(?P<part>{'|'.join(PARTS_OF_DAY)})s?\b")
CLOCK = regex.compile(
    r"(?i)(?<![\w:.$£€])(?P<at>(?:at|by|around|@) ?)?"
    rf"(?P<clock>(?P<half>half (?:past )?)?(?!an?\b){COUNT}"
    r"(?:[:.](?P<minute>[0-5][0-9]))?(?: ?(?P<meridiem>[ap]\.?m\b)| (?P<oclock>o'?clock))?)"
    r"(?![\w%]|[.:][0-9]| (?:mg|mcg|ml|units?|(?:minute|hour|day|week|month)s?)\b)"
)


@dataclass(frozen=True)
class TimeOfDay:
    start: int
    end: int
    time: time
    is_exact: bool = True
    """False for "at 8", where the half of the day is a guess."""


def find_clocks(
    text: str, *, outside: Sequence[range] = (), bare: regex.Pattern[str] | None = None
) -> list[TimeOfDay]:
    """The times given in numbers. A lone number counts only where the pattern `bare` matches."""
    parts = find_parts_of_day(text)
    part = parts[0].time if parts else None
    clocks = []
    for match in CLOCK.finditer(text):
        is_time = any(match.group("at", "half", "minute", "meridiem", "oclock"))
        is_time &= not match["half"] or "past" in match["half"] or bool(match["at"] or bare)
        if not (is_time or (bare and bare.match(text, pos=match.start()))):
            continue
        if count_of(match) < 24 and not any(match.start("count") in span for span in outside):
            clocks.append(_clock(match, part))
    return clocks


def find_parts_of_day(text: str) -> list[TimeOfDay]:
    return [
        TimeOfDay(match.start(), match.end(), PARTS_OF_DAY[match["part"].lower()])
        for match in PART_OF_DAY.finditer(text)
        if match["part"].isascii()
    ]


def _clock(match: regex.Match[str], part: time | None) -> TimeOfDay:
    hour, minute = count_of(match), 30 if match["half"] else int(match["minute"] or 0)
    is_24_hour = hour > 12 or match["count"].startswith("0")
    if match["meridiem"]:
        hour = hour % 12 + (12 if match["meridiem"][0] in "pP" else 0)
    # Few appointments are before seven in the morning.
    elif hour < 12 and not is_24_hour and (part.hour >= 12 if part else hour < 7):
        hour += 12
    is_exact = bool(match["meridiem"] or is_24_hour or part)
    return TimeOfDay(match.start("clock"), match.end("clock"), time(hour, minute), is_exact)
