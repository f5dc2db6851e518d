"""Which words of a conversation carry its subject. No parser: this runs after every message."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, pairwise

import regex

from core.language.wordlists import read_table
from core.language.words import STOP_WORDS, stem

LISTS = read_table("conversations.summaries", "words.toml")
EMPTY = STOP_WORDS.union(*(words.split() for words in LISTS["empty"].values()))
BEFORE_NOUNS = frozenset(LISTS["before_nouns"].split())
UNSPACED = r"[\p{Han}\p{Katakana}]"
TOKEN = regex.compile(rf"{UNSPACED}+|(?:(?!{UNSPACED})[\p{{L}}\p{{M}}\d'’_])+|[^\w\s]")
LAST_WORD = regex.compile(r"(\p{L}+)(?:[.,;!?]|$| (?:is|was|has|had|in|on|at|for|tomorrow)\b)")
VERB_ENDINGS = ("ed", "ing", "ly", "s")
NOUN_BONUS = 1.5
MIN_THEME_SCORE = 2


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


def themes_of(texts: Iterable[str], *, limit: int, names: Collection[str] = ()) -> list[str]:
    """Words that recur, or stand as nouns. `names` are the speakers, who are no theme."""
    skipped = {stem(part) for name in names for part in name.casefold().split()}
    scores, nouns = Counter[str](), set[str]()
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        words = [word for word in content_words(text) if word[0] not in skipped]
        scores.update(list(dict.fromkeys(key for key, _, _ in words)))
        for key, spelling, is_noun in words:
            spellings[key][_phrase(spelling, text) if is_noun else spelling] += 2 if is_noun else 1
            nouns |= {key} if is_noun else set()
    weighted = {key: n * 2 + NOUN_BONUS if key in nouns else n for key, n in scores.items()}
    best = sorted(weighted, key=lambda key: -weighted[key])
    themes = (spellings[k].most_common(1)[0][0] for k in best if weighted[k] >= MIN_THEME_SCORE)
    return list(islice(_each_word_once(themes), limit))


def _phrase(noun: str, text: str) -> str:
    """ "A half marathon" is not about a half. A next word that looks like a verb stays out."""
    found = LAST_WORD.match(text.partition(f" {noun} ")[2])
    if found and _is_content(word := found[1].casefold()) and not word.endswith(VERB_ENDINGS):
        return f"{noun} {found[1]}"
    return noun


def _each_word_once(themes: Iterable[str]) -> Iterator[str]:
    seen: set[str] = set()
    for theme in themes:
        if not seen.intersection(words := theme.casefold().split()):
            seen.update(words)
            yield theme
