"""Find listed words and phrases in a text."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import regex

from core.language.folding import fold

# Chinese and Japanese put no spaces between words, so their letters never block a match.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
LETTER = rf"[[\w'-]--{UNSPACED}]"
START = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
END = rf"(?:(?!{LETTER})|(?<!{LETTER}))"
FLAGS = regex.IGNORECASE | regex.VERSION1
FIRST_UNSPACED = "\u2e80"


class Phrases:
    """Whole words and phrases, in any case. `*` stands for an ending and `…` for a short gap.

    `loose` also ignores accents, width, apostrophes and the punctuation between words. Its matches
    are then in the folded text, so use it to ask what a text says, and not to cut one.
    """

    def __init__(self, phrases: Iterable[str], *, loose: bool = False) -> None:
        self._loose = loose
        self._phrases = frozenset(" ".join(self._plain(p).split()) for p in phrases) - {""}

    def __contains__(self, phrase: str) -> bool:
        return self._plain(phrase) in self._phrases

    def __iter__(self) -> Iterator[str]:
        """Longest first, which is the order in which they are tried."""
        return iter(sorted(self._phrases, key=lambda phrase: (-len(phrase), phrase)))

    def within(self, text: str) -> bool:
        return self.find(text) is not None

    def find(self, text: str) -> regex.Match[str] | None:
        return self._anywhere.search(self._searched(text))

    def find_all(self, text: str) -> Iterator[regex.Match[str]]:
        return self._anywhere.finditer(self._searched(text))

    def opening(self, text: str) -> regex.Match[str] | None:
        return self._anywhere.match(self._searched(text))

    def closing(self, text: str) -> regex.Match[str] | None:
        return self._at_end.match(self._searched(text))

    @cached_property
    def pattern(self) -> str:
        if not self._loose:
            # Or else every phrase would be tried at every letter of a Chinese text.
            is_spaced = all(p < FIRST_UNSPACED and p[0] not in "*…" for p in self._phrases)
            return f"{f'(?!{UNSPACED})' if is_spaced else ''}{START}{_any_of(self)}{END}"
        spaced = _any_of((phrase for phrase in self if phrase < FIRST_UNSPACED), loose=True)
        unspaced = [regex.escape(phrase) for phrase in self if phrase >= FIRST_UNSPACED]
        return "|".join([rf"\b{spaced}\b", *unspaced])

    @cached_property
    def _anywhere(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, self._flags)

    @cached_property
    def _at_end(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, self._flags | regex.REVERSE)

    @property
    def _flags(self) -> int:
        return regex.VERSION1 if self._loose else FLAGS

    def _plain(self, phrase: str) -> str:
        # Folding would make three full stops of a gap.
        return "…".join(map(fold, phrase.split("…"))) if self._loose else phrase.lower()

    def _searched(self, text: str) -> str:
        return fold(text) if self._loose else text


def phrase_lists(
    table: Mapping[str, str | list[str]], *, loose: bool = False
) -> dict[str, Phrases]:
    """Each value of a table is one list, or a string of phrases separated by commas."""
    return {
        name: Phrases(entry.split(",") if isinstance(entry, str) else entry, loose=loose)
        for name, entry in table.items()
    }


def _any_of(phrases: Iterable[str], *, loose: bool = False) -> str:
    choices = "|".join(regex.escape(phrase, literal_spaces=True) for phrase in phrases)
    choices = choices.replace(r"\*", r"\w*").replace(" … ", " (?:.{1,30}? )?")
    choices = choices.replace("…", ".{0,30}?")
    if loose:
        choices = choices.replace("'", "'?").replace(" ", r"\W{1,4}")
    return f"(?:{choices or '(?!)'})"
