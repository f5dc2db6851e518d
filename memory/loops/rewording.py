"""Put a moved loop's new day, times or rhythm into its text, and leave the other words alone."""

from collections.abc import Sequence
from datetime import date, time

import regex

from core.language.dates import find_rewritable
from core.language.dates.clock import find_clocks
from core.language.dates.repeats import find_repeat
from core.language.dates.vocabulary import WEEKDAY

PART = "(?:morning|afternoon|evening|night)"
LEAD_IN = regex.compile(rf"(?ir)(?:\b(?:on|in|around|over) )?(?:the (?:{PART}|week|weekend) of )?")
GOVERNED = regex.compile(r"(?ir)\b(?:for|by|until|till|before|from|to) ")
# Words for a part of the day would contradict a new hour.
EVERY_PART = regex.compile(rf"(?i)\b(every|each)( other)? {PART}(?: and {PART})?\b")
LOOSE_PART = regex.compile(
    rf"(?i)\bthe {PART} of "
    rf"| (?:in the {PART}|at (?:night|noon|midday|midnight|lunchtime|bedtime))\b"
    rf"|(?<=day|tomorrow) {PART}\b"
)
JOINT = regex.compile(r"(?i),?(?: and)?(?: at)? ")
ENDING = regex.compile(r"(?r)[.!\s]*")


def with_day(text: str, name: str, old: date | None) -> str:
    dates = list(find_rewritable(text))
    if not dates:
        return _with_ending(text, f"on {name}")
    same = (d for d in dates if old and (period := d.period(old, 1)) and period.first == old)
    start, end = next(same, dates[0]).match.span()
    before = text[: _start_of(LEAD_IN, text, start)]
    preposition = "" if GOVERNED.match(before) else "on " if before else "On "
    return f"{before}{preposition}{name}{text[end:]}"


def with_times(text: str, times: Sequence[time]) -> str:
    text = LOOSE_PART.sub("", EVERY_PART.sub(r"\1\2 day", text))
    written = " and ".join(map(_spoken, times))
    clocks = find_clocks(text, outside=[range(*d.match.span()) for d in find_rewritable(text)])
    if not clocks:
        return _with_ending(text, f"at {written}")
    start, end = clocks[0].start, clocks[0].end
    for clock in clocks[1:]:
        end = clock.end if JOINT.fullmatch(text, end, clock.start) else end
    return text[:start] + written + text[end:]


def with_repeat(text: str, words: str, *, only_weekday: bool = False) -> str:
    if only_weekday:
        changed, count = regex.subn(rf"(?i)\b{WEEKDAY}(?=s?\b)", words, text, count=1)
        return changed if count else _with_ending(text, f"on {words}s")
    # "Every " stands before its part of the day, which is the business of `with_times`.
    words = f"{words}day" if words.endswith(" ") else words
    text = EVERY_PART.sub(r"\1\2 day", text)
    if old := find_repeat(text):
        return text[: old.start] + words + text[old.end :]
    if once := next(find_rewritable(text), None):
        before = text[: _start_of(LEAD_IN, text, once.match.start())]
        return before + words + text[once.match.end() :]
    return _with_ending(text, words)


def _spoken(clock: time) -> str:
    minutes = f":{clock.minute:02}" if clock.minute else ""
    return f"{clock.hour % 12 or 12}{minutes}{'am' if clock.hour < 12 else 'pm'}"


def _with_ending(text: str, words: str) -> str:
    end = _start_of(ENDING, text, len(text))
    return f"{text[:end]} {words}{text[end:]}"


def _start_of(backwards: regex.Pattern[str], text: str, end: int) -> int:
    found = backwards.match(text, endpos=end)
    return found.start() if found else end
