"""Finds listed phrases in text. The lists are the files in data/."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from memory.search.terms import fold

_CJK_START = "\u2e80"


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        folded = sorted({fold(phrase) for phrase in phrases}, key=lambda p: (-len(p), p))
        spaced = "|".join(_pattern(phrase) for phrase in folded if phrase < _CJK_START)
        unspaced = [re.escape(phrase) for phrase in folded if phrase >= _CJK_START]
        self._pattern = re.compile("|".join([rf"\b(?:{spaced or '(?!)'})\b", *unspaced]))

    def find(self, text: str) -> str | None:
        """The first listed phrase in the text, as folded."""
        found = self._pattern.search(fold(text))
        return found[0] if found else None

    def within(self, text: str) -> bool:
        return self.find(text) is not None


def _pattern(phrase: str) -> str:
    words = (re.escape(word).replace("'", "'?").replace(r"\*", r"\w*") for word in phrase.split())
    return r"\W{1,4}".join(words)


def read_data(name: str) -> dict[str, Any]:
    path = Path(__file__).parents[1] / "data" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


CUES = {name: Phrases(phrases) for name, phrases in read_data("cues").items()}
