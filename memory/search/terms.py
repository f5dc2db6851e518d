"""Turns text in any script into the terms that word search matches."""

import operator
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import regex

from core.language.folding import fold
from core.language.words import BASE_FORMS, STOP_WORDS, stem

MAX_TERM_LENGTH = 64

# BM25's constants. The typical length is fixed, not measured, so that a posting's weight is
# known when it is written and depends on no other text.
SATURATION = 0.9
LENGTH_PENALTY = 0.4
TYPICAL_LENGTH = 16

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
TOKEN = regex.compile(
    rf"(?P<run>[{_UNSPACED}]+)|(?P<word>{_LETTER}+(?:[-_.'@/]{_LETTER}+)*[+#]{{0,2}})"
    r"|\p{Emoji_Presentation}",
    regex.V1,
)
CLITIC = regex.compile(r"(?:^(?:can|won|ain)'t|n't|'(?:s|m|d|re|ve|ll))$")
JOINER = regex.compile(r"[-_.'@/+#]+")
IDENTIFIER = regex.compile(r"[\d_@+#]|\w\.\w")
HAN = regex.compile(r"\p{Han}+")
STEMMERS = {
    "LATIN": "english",
    "CYRILLIC": "russian",
    "GREEK": "greek",
    "ARABIC": "arabic",
    "DEVANAGARI": "hindi",
}


def terms(text: str) -> list[str]:
    return list(each_term(text))


def each_term(text: str) -> Iterator[str]:
    for token in TOKEN.finditer(fold(text)):
        if token["run"]:
            yield from _run_terms(token["run"])
        elif token["word"]:
            yield from _word_terms(token["word"][: 4 * MAX_TERM_LENGTH])
        else:
            yield token[0]


def term_weights(found: list[str]) -> dict[str, float]:
    """BM25's term frequency part: 1 for a single use in a text of typical length."""
    # Capped, so that a rare word deep in a long document still counts for something.
    length = min(len(found) / TYPICAL_LENGTH, 8)
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length)
    return {term: n * (SATURATION + 1) / (n + damping) for term, n in Counter(found).items()}


def _run_terms(run: str) -> list[str]:
    """Without spaces to go by, pairs of characters stand in for words."""
    singles = "".join(HAN.findall(run)) if len(run) > 1 else run
    return [*map(operator.add, run, run[1:]), *singles]


@lru_cache(maxsize=20_000)
def _word_terms(word: str) -> tuple[str, ...]:
    word = CLITIC.sub("", word)
    parts = [part for part in JOINER.split(word) if part]
    found = [_stem(part) for part in parts if part not in STOP_WORDS]
    if parts != [word] and IDENTIFIER.search(word):
        found.append(word)
    return tuple(term[:MAX_TERM_LENGTH] for term in found if term)


def _stem(word: str) -> str:
    language = STEMMERS.get(unicodedata.name(word[0], "").partition(" ")[0])
    return stem(BASE_FORMS.get(word, word), language) if language else word
