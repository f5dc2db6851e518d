"""Themes with no LLM: the things that people keep naming, or none.

This runs after every message. So words are counted first, and the parser reads only one sentence
for each of the likeliest, to see whether it is a noun there.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import regex

from conversations.summaries.words import LISTS, content_words
from core.language import is_english, parse_grammar, respell
from core.language.dates.vocabulary import MONTH_NUMBERS, SEASONS, WEEKDAY_NUMBERS
from core.language.sentences import split_sentences
from core.language.words import VAGUE_NOUNS, stem

if TYPE_CHECKING:
    from spacy.tokens import Token

CODE = regex.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|^(?: {4}|\t)[^\n]*|\S*[=_{}/\\<>@]\S*", regex.M | regex.S
)
NO_THEME = frozenset(
    map(
        stem, [*VAGUE_NOUNS, *LISTS["no_theme"].split(), *MONTH_NUMBERS, *WEEKDAY_NUMBERS, *SEASONS]
    )
)
OWNED = regex.compile(r"(?i)\b(?:my|our|about) (?:the |a )?([\p{L}-]+(?: [\p{L}-]+){0,2})")
# In a talk this short, a thing that is named once is what the talk is about.
FEW_MESSAGES = 4
# With no parser to say that a word is a noun, only its recurring speaks for it.
UNPARSED_MESSAGES = 3
CHECKED_FOR_EACH_THEME = 3
LONGEST_PARSED = 200


@dataclass(frozen=True)
class Use:
    """One place where a word stands. A use `like_noun` follows a word such as "the"."""

    spelling: str
    sentence: str
    like_noun: bool
    is_owned: bool
    is_english: bool


def themes_of(texts: Iterable[str], *, limit: int, names: Collection[str] = ()) -> list[str]:
    """`names` are the speakers, who are no theme."""
    texts = list(texts)
    messages, nouns, best = Counter[str](), Counter[str](), dict[str, Use]()
    for text in texts:
        for key, use in _uses(text).items():
            messages[key] += 1
            nouns[key] += use.like_noun + use.is_owned
            best[key] = max(best.get(key, use), use, key=_clarity)
    spoken_names = {part for name in names for part in name.casefold().split()}
    likely = [
        key
        for key, use in best.items()
        if _stands_out(use, messages[key], len(texts))
        and not any(name.startswith(use.spelling.casefold()) for name in spoken_names)
    ]
    likely.sort(key=lambda key: -messages[key] - nouns[key])
    named = (_theme(best[key]) for key in likely[: limit * CHECKED_FOR_EACH_THEME])
    return list(islice(_each_word_once(filter(None, named)), limit))


@lru_cache(maxsize=512)
def _uses(text: str) -> dict[str, Use]:
    """The clearest use of each word, by its stem."""
    uses: dict[str, Use] = {}
    english = is_english(text)
    for sentence in split_sentences(CODE.sub(" ", text)):
        owned = {word for run in OWNED.findall(sentence) for word in run.casefold().split()}
        for key, spelling, like_noun in content_words(sentence):
            if key not in NO_THEME:
                use = Use(spelling, sentence, like_noun, spelling.casefold() in owned, english)
                uses[key] = max(uses.get(key, use), use, key=_clarity)
    return uses


def _clarity(use: Use) -> tuple[bool, bool]:
    return use.is_owned, use.like_noun


def _stands_out(use: Use, messages: int, of: int) -> bool:
    if not use.is_english:
        return messages >= UNPARSED_MESSAGES or (
            use.like_noun and (messages > 1 or of <= FEW_MESSAGES)
        )
    return messages > 1 or use.is_owned or (use.like_noun and of <= FEW_MESSAGES)


@lru_cache(maxsize=2048)
def _theme(use: Use) -> str:
    """The noun phrase that the word is part of, or "" if it is in none."""
    if not use.is_english:
        return use.spelling
    word = use.spelling.casefold()
    start = max(0, use.sentence.casefold().find(word) - LONGEST_PARSED // 2)
    doc = parse_grammar(respell(use.sentence[start : start + LONGEST_PARSED]))
    token = next((token for token in doc if token.lower_ == word), None)
    if token is None or not _is_thing(token):
        return ""
    while token.i + 1 < len(doc) and _runs_on(token, doc[token.i + 1]):
        token = doc[token.i + 1]
    first = token.i
    while first and token.i - first < 2 and _runs_on(doc[first - 1], doc[first]):
        first -= 1
    return " ".join(t.text if t.pos_ == "PROPN" else t.lower_ for t in doc[first : token.i + 1])


def _is_thing(token: Token) -> bool:
    # The parser takes a name that is only called out, as in "thanks, Mel", for one of these.
    is_called = token.dep_ in ("npadvmod", "intj") or (
        token.dep_ == "ROOT" and token.pos_ == "PROPN"
    )
    return _is_plain(token) and not is_called


def _is_plain(token: Token) -> bool:
    return token.pos_ in ("NOUN", "PROPN") and token.is_alpha


def _runs_on(word: Token, following: Token) -> bool:
    """Two words of one name: "half marathon" and "dog Bruno", but not "long marathon"."""
    is_joined = word.dep_ == "compound" or word.lower_ in LISTS["part_of_a_name"].split()
    is_named = following.dep_ == "appos" and following.pos_ == "PROPN" and following.head == word
    is_date = word.lower_ in MONTH_NUMBERS or word.lower_ in WEEKDAY_NUMBERS
    return (is_joined or is_named) and word.is_alpha and not is_date and _is_plain(following)


def _each_word_once(themes: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for theme in themes:
        if not seen.intersection(stems := [stem(word) for word in theme.casefold().split()]):
            seen.update(stems)
            yield theme
