"""Read times as people and programs write them, and never guess between day and month."""

import functools
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from core.errors import Invalid
from operations.importing.reading.names import NAMES

NUMBER = re.compile(r"\d+([.,]\d+)?")
YEAR_FIRST = re.compile(r"(\d{4})[/.年-] ?(\d\d?)[/.月-] ?(\d\d?)(?!\d)日?[,T ]*(.*)")
YEAR_LAST = re.compile(
    r"(?:[^\W\d]+,? )?(\d\d?)([/. -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])[,T ]*(.*)"
)
CLOCK = re.compile(r"\d\d?:\d\d.*")
DOTTED_CLOCK = re.compile(r"(\d(?:[,T ]+| at )\d\d?)[.h](\d\d)(?:\.(\d\d))?(?![\d.:])")
# Python would read 21.5 as half a second past nine.
DECIMAL_HOUR = re.compile(r"\d[T ]\d\d?[.,]\d+$")
AMBIGUOUS_ZONE = re.compile(rf" ?\(?\b({'|'.join(NAMES['ambiguous_zones'])})\b\)?")
MIDNIGHT = re.compile(r"[ T]00?:00(:00(\.0+)?)?$")
# A time of day never has two dashes, two slashes, a year after a dot or a space, or nine digits.
DATED = re.compile(r"-.+-|/.+/|^\d+\.\d+\.\d{4}|[^\W\d]{3}.* \d{4}|^\d{9}")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
SPREADSHEET_DAYS = range(20_000, 80_000)  # 1954 to 2119


@dataclass
class TimeReader:
    """`survey` gives the place and value of each time in the file. It is called only in doubt."""

    order: str | None
    zone: tzinfo | None
    survey: Callable[[], Iterable[tuple[str, Any]]]
    assumed_utc: bool = False

    def read(self, value: Any) -> datetime | None:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return None
        try:
            time = self._parse_with_zone(_tidy(value))
            if time and time.tzinfo is None:
                self.assumed_utc |= self.zone is None
                time = time.replace(tzinfo=self.zone or UTC)
            return time and time.astimezone(UTC)
        except (ValueError, OverflowError, OSError):
            return None

    def _parse_with_zone(self, text: str) -> datetime | None:
        if not (named := AMBIGUOUS_ZONE.search(text)):
            return self._parse(text)
        time = self._parse(text.replace(named[0], ""))
        if time is None or time.tzinfo:
            return time
        # Some zones have only a number for a name.
        if self.zone and re.fullmatch(rf"{named[1]}|[+-]\d+", self.zone.tzname(time) or ""):
            return time
        raise Invalid(
            None,
            f"The time {text!r} is ambiguous, since {named[1]} stands for several time zones. "
            "Say which with --time-zone.",
        )

    def _parse(self, text: str) -> datetime | None:
        text = DOTTED_CLOCK.sub(lambda clock: ":".join(filter(None, clock.groups())), text)
        if DECIMAL_HOUR.search(text):
            return None
        if NUMBER.fullmatch(text):
            return _from_number(text)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        if match := YEAR_FIRST.fullmatch(text):
            return _on(int(match[1]), int(match[2]), int(match[3]), match[4])
        if match := YEAR_LAST.fullmatch(text):
            day, month = int(match[1]), int(match[3])
            if day != month and self._order(dotted=match[2] == ".") == "mdy":
                day, month = month, day
            year = datetime.strptime(match[4], "%Y" if len(match[4]) == 4 else "%y").year  # noqa: DTZ007
            return _on(year, month, day, match[5])
        return _from_words(text) if re.search(r"[^\W\d]{3}", text) else None

    def _order(self, *, dotted: bool) -> str:
        if self.order is None:
            self.order = date_order(self.survey(), default="dmy" if dotted else None)
        return self.order


def joined(at: Any, date: Any, time: Any) -> Any:
    """One time from a row's columns, any of which may hold the day, the time of day or both."""
    if at is not None and not CLOCK.fullmatch(_tidy(at)):
        return at
    clock = time if at is None else at
    if date is None or clock is None:
        return date if clock is None else clock
    if DATED.search(_tidy(clock)):
        return clock
    day = MIDNIGHT.sub("", _tidy(date))
    return day if ":" in day else f"{day} {_tidy(clock)}"


def date_order(times: Iterable[tuple[str, Any]], default: str | None) -> str:
    """A day past the 12th, anywhere in the file, settles it for the whole file."""
    examples: dict[str | None, str] = {}
    for place, value in times:
        if (match := YEAR_LAST.fullmatch(_tidy(value))) and int(match[1]) != int(match[3]):
            first, second = int(match[1]), int(match[3])
            if min(first, second) <= 12:
                order = "dmy" if first > 12 else "mdy" if second > 12 else None
                examples.setdefault(order, f"{match[0]!r} ({place})")
    fix = "Say which with --date-order dmy or --date-order mdy."
    if "dmy" in examples and "mdy" in examples:
        both = f"{examples['dmy']} has the day first, and {examples['mdy']} the month."
        raise Invalid(None, f"The dates disagree: {both} {fix}")
    order = next(filter(None, examples), default)
    if order is None and examples:
        raise Invalid(None, f"The date {examples[None]} may have the day or the month first. {fix}")
    return order or "dmy"


def _tidy(value: Any) -> str:
    return " ".join(str(value)[:100].split())


def _from_number(text: str) -> datetime | None:
    if len(text) in (8, 14) and text.isdigit():
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    number = float(text.replace(",", "."))
    if int(number) in SPREADSHEET_DAYS:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    while number > 1e11:  # Milliseconds, microseconds or nanoseconds.
        number /= 1000
    return datetime.fromtimestamp(number, UTC) if number > 1e8 else None


def _on(year: int, month: int, day: int, clock: str) -> datetime | None:
    date = datetime(year, month, day).date().isoformat()  # noqa: DTZ001
    clock = re.sub(r"(?<=[+-]\d\d:\d\d)\[.*\]$", "", clock)  # Java adds the zone's name.
    with suppress(ValueError):
        return datetime.fromisoformat(f"{date} {clock}".strip())
    return _from_words(f"{date} {clock}")


@functools.lru_cache(maxsize=1024)
def _from_words(text: str) -> datetime | None:
    import dateparser  # It takes a while to load, and most files never need it.

    settings: Any = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}
    text = re.sub(r" \(.*\)$", "", text)  # JavaScript adds the zone's name after its offset.
    if not re.search(r"\d{4}|\d-[^\W\d]+-\d\d", text):
        return None
    english = dateparser.parse(text, languages=["en"], settings=settings)
    return english or dateparser.parse(text, settings=settings)
