"""Compare a message with its edited self, word by word. Pure, and in any language."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

import regex

from memory.search.terms import MAX_TERM_LENGTH, terms

WORD = regex.compile(r"\w+(?:['’.,:-]\w+)*")
#: "Lvov" and "Lviv" are this alike, and "nuts" and "latex" are not.
LEAST_LIKENESS = 0.6
#: Comparing takes quadratic time, so a longer stretch of changes counts as rewritten whole.
MOST_WORDS = 500


@dataclass(frozen=True)
class WordEdit:
    """The words from `start` to `end` of the earlier text became `new`."""

    start: int
    end: int
    new: str
    is_typo: bool


@dataclass(frozen=True)
class TextEdit:
    before: str
    after: str

    @cached_property
    def altered_terms(self) -> set[str]:
        """Those that the edit took out or, where it slipped in a word such as "not", put it by."""
        altered: set[str] = set()
        for change in self._changes:
            if change.is_typo:
                continue
            lost = terms(" ".join(self._old[change.start : change.end]))
            if not lost and 0 < change.start < len(self._old):
                lost = terms(" ".join(self._old[change.start - 1 : change.end + 2]))
            altered.update(lost)
        return altered

    def apply(self, statement: str, *, typos_only: bool) -> str | None:
        """A statement from the earlier text, as it now reads. None if it is no longer made."""
        words = list(WORD.finditer(statement))
        matcher = SequenceMatcher(None, _plain(words), self._old)
        place = {b + n: a + n for a, b, size in matcher.get_matching_blocks() for n in range(size)}
        allowance = 0 if typos_only else len(words) // 2
        for change in reversed(self._changes):
            places = [place.get(index) for index in range(change.start, change.end)]
            found = [index for index in places if index is not None]
            if len(found) not in (0, len(places)):
                return None
            if found:
                start, end, new = words[found[0]].start(), words[found[-1]].end(), change.new
            elif not places and place.get(change.start - 1, -2) + 1 == place.get(change.start):
                start = end = words[place[change.start]].start()
                new = f"{change.new} "
            else:
                continue
            allowance -= 0 if change.is_typo else max(len(found), len(new.split()))
            head = statement[:start] if new else statement[:start].removesuffix(" ")
            statement = head + new + statement[end:]
        # A statement is not always a quotation, so it may hold a lost word in another form.
        lost = set(terms(self.before)).difference(terms(self.after))
        return statement.strip() if allowance >= 0 and lost.isdisjoint(terms(statement)) else None

    @cached_property
    def _old(self) -> list[str]:
        return _plain(list(WORD.finditer(self.before)))

    @cached_property
    def _changes(self) -> list[WordEdit]:
        words = list(WORD.finditer(self.after))
        old, new, changes = self._old, _plain(words), []
        for start, end, first, last in _differences(old, new):
            while start < end and first < last and _is_typo(old[start], new[first]):
                changes.append(WordEdit(start, start + 1, words[first][0], is_typo=True))
                start, first = start + 1, first + 1
            if start < end or first < last:
                span = (
                    self.after[words[first].start() : words[last - 1].end()] if first < last else ""
                )
                respaced = "".join(old[start:end]) == "".join(new[first:last])
                changes.append(WordEdit(start, end, span, is_typo=respaced))
        return changes


def tells_more(text: str, than: str) -> bool:
    """Whether it has a term that is neither in the other, respelt from it, nor a mended figure."""
    known, told = set(terms(than)), set(terms(text))
    lost = sorted(known - told)[:MOST_WORDS]
    return any(
        not any(_is_typo(old, new) or (_is_figure(old) and _is_figure(new)) for old in lost)
        for new in told - known
    )


def _plain(words: list[regex.Match[str]]) -> list[str]:
    return [word[0].casefold() for word in words]


def _differences(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > MOST_WORDS:
        yield head, head + len(old), head, head + len(new)
        return
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield head + start, head + end, head + first, head + last


def _common(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((n for n, (one, other) in pairs if one != other), min(len(old), len(new)))


def _is_typo(old: str, new: str) -> bool:
    if _is_figure(old) or _is_figure(new) or max(len(old), len(new)) > MAX_TERM_LENGTH:
        return False
    return SequenceMatcher(None, old, new).ratio() >= LEAST_LIKENESS


def _is_figure(word: str) -> bool:
    return word[0].isdigit()
