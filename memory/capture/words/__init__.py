"""The word lists that capture reads, from the data files beside this module."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import regex

# Chinese and Japanese put no spaces between words, so their letters never block a match.
LETTER = r"[[\w'-]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
START = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
END = rf"(?:(?!{LETTER})|(?<!{LETTER}))"
FLAGS = regex.IGNORECASE | regex.VERSION1


class Phrases:
    """Whole words and phrases, in any case. `*` stands for an ending and `…` for a short gap."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = frozenset(" ".join(phrase.lower().split()) for phrase in phrases) - {""}

    def __contains__(self, phrase: str) -> bool:
        return phrase.lower() in self._phrases

    def find(self, text: str) -> regex.Match[str] | None:
        return self._anywhere.search(text)

    def find_all(self, text: str) -> Iterator[regex.Match[str]]:
        return self._anywhere.finditer(text)

    def opening(self, text: str) -> regex.Match[str] | None:
        return self._anywhere.match(text)

    def closing(self, text: str) -> regex.Match[str] | None:
        return self._at_end.match(text)

    @cached_property
    def pattern(self) -> str:
        longest_first = sorted(self._phrases, key=lambda phrase: (-len(phrase), phrase))
        escaped = "|".join(regex.escape(phrase, literal_spaces=True) for phrase in longest_first)
        choices = (
            escaped.replace(r"\*", r"\w*")
            .replace(" … ", " (?:.{1,30}? )?")
            .replace("…", ".{0,30}?")
        )
        return f"{START}(?:{choices or '(?!)'}){END}"

    @cached_property
    def _anywhere(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, FLAGS)

    @cached_property
    def _at_end(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern, FLAGS | regex.REVERSE)


def read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def lists(table: dict[str, str]) -> dict[str, Phrases]:
    """Each value of a table is one list, separated by commas."""
    return {name: Phrases(phrases.split(",")) for name, phrases in table.items()}


DISCOURSE = lists(read("discourse"))
GRAMMAR = lists(read("grammar"))
CUES = lists(read("cues"))
TOPICS = lists(read("topics"))
