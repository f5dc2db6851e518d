"""Find the dates in a text: as spans of days to search in, or as words to write out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import regex

from core.language.dates.grammar import BETWEEN, DURING, FORMS, TO, Form
from core.language.dates.periods import Period
from core.language.folding import fold

PREPOSITION = regex.compile(rf"(?r)(?:{DURING}|{BETWEEN}|\b(?:во|на) )(?:the )?")
AFTER_BETWEEN = regex.compile(rf"(?r){BETWEEN}")
UP_TO = regex.compile(TO)


@dataclass(frozen=True)
class Expression:
    """The words of one date, in a text."""

    form: Form
    match: regex.Match[str]

    @property
    def is_absolute(self) -> bool:
        return bool(self.match["month"] or self.match["year"])

    def period(self, today: date, direction: int = 0) -> Period | None:
        try:
            return self.form.read(self.match, today, direction)
        except (ValueError, OverflowError):  # 31 February is no date.
            return None


class Finder:
    """Some of the grammar's forms as one pattern, so that a text is read once."""

    def __init__(self, forms: Sequence[Form], before: str, after: str) -> None:
        self._forms = {f"form{number}": form for number, form in enumerate(forms)}
        self._edges = before, after

    def find(self, text: str) -> Iterator[Expression]:
        for match in self._pattern.finditer(text):
            yield Expression(next(f for name, f in self._forms.items() if match[name]), match)

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        choices = "|".join(f"(?P<{name}>{form.source})" for name, form in self._forms.items())
        before, after = self._edges
        return regex.compile(f"{before}(?:{choices}){after}")


_LETTER = r"[\p{Latin}\p{Cyrillic}\d]"
SEARCHED = Finder(
    [form for form in FORMS if not form.needs_tense], rf"(?<!{_LETTER})(?=\w)", f"(?!{_LETTER})"
)
# What is rewritten must not be part of a path, a flag or a time.
REWRITTEN = Finder(
    [form for form in FORMS if form.rewritable], r"(?i)(?<![\w/`:.-])", r"(?![\w/`-]|:\d)"
)


def find_rewritable(text: str) -> Iterator[Expression]:
    """In reading order, with their places in the text as it was typed."""
    return REWRITTEN.find(text)


def find_periods(text: str, today: date) -> list[Period]:
    """Every period that the text names. Two dates that make a range are one period."""
    periods, found = [], list(SEARCHED.find(fold(text)))[::-1]
    while found:
        start = found.pop()
        if found and (joined := _range(start, found[-1], today)):
            found.pop()
            periods.append(joined)
        elif period := start.period(today):
            periods.append(period)
    return periods


def without_dates(text: str, *, keep_absolute: bool = False) -> str:
    """The folded text. As a word, one day's "yesterday" says nothing about another's."""
    text, kept, position = fold(text), [], 0
    for found in SEARCHED.find(text):
        if not (keep_absolute and found.is_absolute):
            preposition = PREPOSITION.match(text, position, found.match.start())
            kept.append(text[position : (preposition or found.match).start()])
            position = found.match.end()
    return " ".join([*kept, text[position:]])


def _range(start: Expression, end: Expression, today: date) -> Period | None:
    text = start.match.string
    link = text[start.match.end() : end.match.start()]
    is_between = link in (" and ", " и ") and AFTER_BETWEEN.match(text, endpos=start.match.start())
    if not (is_between or UP_TO.fullmatch(link)):
        return None
    # A year that only one end gives holds for the other too.
    if end.match["year"] and start.match["month"]:
        last = end.period(today)
        first = last and start.period(last.last, -1)
    else:
        first = start.period(today)
        last = first and (end.period(first.first, 1) if end.match["month"] else end.period(today))
    return Period(first.first, last.last) if first and last and first.first <= last.last else None
