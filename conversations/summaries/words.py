"""Which words of a conversation carry its subject. No parser: this runs after every message."""

import functools
from collections.abc import Iterator
from itertools import pairwise

import regex

from core.language.wordlists import read_table
from core.language.words import STOP_WORDS, stem

LISTS = read_table("conversations.summaries", "words.toml")
EMPTY = STOP_WORDS.union(*(words.split() for words in LISTS["empty"].values()))
BEFORE_NOUNS = frozenset(LISTS["before_nouns"].split())
UNSPACED = r"[\p{Han}\p{Katakana}]"
TOKEN = regex.compile(rf"{UNSPACED}+|(?:(?!{UNSPACED})[\p{{L}}\p{{M}}\d'’_])+|[^\w\s]")


@functools.cache
def _empty_stems() -> frozenset[str]:
    return frozenset(map(stem, LISTS["empty"]["english_inflected"].split()))


def content_words(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each as its stem, its spelling, and whether it stands where a noun would."""
    expecting_noun, starts_sentence = False, True
    for token in TOKEN.findall(text):
        token = token.replace("’", "'").removesuffix("'s").strip("'")
        word = token.casefold()
        if regex.match(UNSPACED, word):
            yield from ((a + b, a + b, False) for a, b in pairwise(word) if not {a, b} & EMPTY)
        elif _is_content(word):
            is_name = token[0].isupper() and not starts_sentence
            yield stem(word), token if is_name else word, expecting_noun or is_name
        expecting_noun, starts_sentence = word in BEFORE_NOUNS, not word.isalnum() and len(word) < 2


def _is_content(word: str) -> bool:
    plain = 3 <= len(word) <= 30 and word[0].isalpha() and "'" not in word
    return plain and word not in EMPTY and stem(word) not in _empty_stems()
