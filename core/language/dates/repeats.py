"""How often something recurs, in English: "every other Tuesday", "twice a day"."""

from dataclasses import dataclass

import regex

from core.language.dates.vocabulary import (
    COUNT,
    DAY,
    WEEKDAY,
    WEEKDAY_NUMBERS,
    count_of,
    word_of,
)

DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
FREQUENCIES = {
    "hour": "HOURLY",
    "day": "DAILY",
    "week": "WEEKLY",
    "fortnight": "WEEKLY",
    "month": "MONTHLY",
    "year": "YEARLY",
}
ADVERBS = {
    "hourly": "hour",
    "daily": "day",
    "everyday": "day",
    "nightly": "day",
    "weekly": "week",
    "fortnightly": "fortnight",
    "monthly": "month",
    "yearly": "year",
    "annually": "year",
}
PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
DAY_GROUPS = {"weekday": range(5), "workday": range(5), "weekend": range(5, 7)}

EVERY = rf"(?:every|each)(?: single| (?P<other>other|second)| {COUNT})?"
UNIT = f"(?P<unit>{'|'.join(FREQUENCIES)})"
PART = "(?:morning|afternoon|evening|night)"
PLACE = f"(?P<place>{'|'.join(PLACES)})"
GROUP = f"(?P<group>{'|'.join(DAY_GROUPS)})"
DAYS = rf"{WEEKDAY}s?(?:(?:,? and |, ?| ?[&/] ?){WEEKDAY}s?){{0,6}}"
ON_DAYS = rf"(?: on (?:a )?{DAYS}| on the {DAY}(?<=st|nd|rd|th))?"
# As an adjective it is about a thing and not the task: "send the weekly report by Friday".
ADVERB = rf"(?<!\b(?:the|my|our|your|his|her|their|this|that) )(?P<adverb>{'|'.join(ADVERBS)})"
FORMS = (
    rf"(?:on )?the (?:{PLACE} (?:{WEEKDAY}|day)|{DAY}|{PLACE}) of (?:every|each) (?P<unit>month)",
    rf"every {PLACE} {WEEKDAY} of the (?P<unit>month)",
    rf"(?:once|(?P<twice>twice)|(?P<times>[2-4]|two|three|four) ?(?:times|x))"
    rf" (?:(?:a|per|each|every) {UNIT}|{ADVERB}){ON_DAYS}",
    rf"(?:{EVERY} )?{WEEKDAY} (?P<through>to|through) {WEEKDAY}(?<=\b(?:every|each) .{{5,40}})",
    rf"{EVERY} (?:{DAYS}|{GROUP})",
    rf"(?:on )?(?:(?=\w+days\b){DAYS}|{GROUP}s)(?! appointment)",
    rf"(?:{EVERY} {UNIT}s?|{ADVERB})"
    rf"(?: (?P<except>except|but|apart from) (?:on )?{DAYS}|{ON_DAYS})",
    rf"{EVERY} (?={PART})",
)
REPEAT = regex.compile(rf"(?i)\b(?:{'|'.join(FORMS)})(?:\b(?!')|(?<= ))")


@dataclass(frozen=True)
class Repeat:
    start: int
    end: int
    parts: dict[str, str]
    """Of an iCalendar RRULE, without the time of day."""
    times_a_day: int = 1


def find_repeat(text: str) -> Repeat | None:
    """None too for "three times a week", which does not say when."""
    if not (match := REPEAT.search(text)):
        return None
    days = _weekdays(match)
    unit = word_of(match, "unit") or ADVERBS.get(word_of(match, "adverb"), "")
    unit = "week" if days and unit in ("", "day") else unit or "day"
    times = 2 if match["twice"] else count_of(match, "times")
    interval = (2 if match["other"] else count_of(match)) * (2 if unit == "fortnight" else 1)
    if not interval or (times > 1 and unit != "day" and not days):
        return None
    parts = {"FREQ": FREQUENCIES[unit], **({"INTERVAL": str(interval)} if interval > 1 else {})}
    place = PLACES.get(word_of(match, "place"), "")
    if days:
        parts["BYDAY"] = ",".join(f"{place}{DAY_CODES[day]}" for day in days)
    elif unit == "month" and (place or match["day"]):
        parts["BYMONTHDAY"] = str(place or int(match["day"]))
    return Repeat(match.start(), match.end(), parts, times if unit == "day" else 1)


def _weekdays(match: regex.Match[str]) -> list[int]:
    days = [WEEKDAY_NUMBERS.get(name.casefold(), 0) for name in match.captures("weekday")]
    if match["through"]:
        days = [(days[0] + n) % 7 for n in range((days[1] - days[0]) % 7 + 1)]
    elif match["except"]:
        days = [day for day in range(7) if day not in days]
    return sorted({*days, *DAY_GROUPS.get(word_of(match, "group"), ())})
