"""Tell a text's language from its script and its commonest words."""

from collections import Counter

import regex

from core.language.wordlists import SHARED, read_table

SAMPLE = 1_000
SCRIPTS = {
    "ja": r"[\p{Hiragana}\p{Katakana}]",
    "ko": r"\p{Hangul}",
    "zh": r"\p{Han}",
    "ar": r"\p{Arabic}",
    "hi": r"\p{Devanagari}",
}
WORD = regex.compile(r"[\p{L}\p{M}]+")
LATIN_WORD = regex.compile(r"\p{Latin}+")
OTHER_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\P{L}\p{Latin}][\p{L}\p{M}]*")
COMMON_WORDS = {
    language: frozenset(words.split())
    for language, words in read_table(SHARED, "data/languages.toml").items()
}


def is_english(text: str) -> bool:
    return language_of(text) == "en"


def language_of(text: str) -> str:
    """An ISO 639-1 code, or "" if unknown. Latin text with no telling word counts as English."""
    sample = text[:SAMPLE].lower()
    votes = _votes(sample)
    if len(OTHER_WORD.findall(sample)) * 2 > len(LATIN_WORD.findall(sample)) + 4 * votes["en"]:
        by_script = (code for code, script in SCRIPTS.items() if regex.search(script, sample))
        return next(by_script, "") or _best(votes, default="")
    return _best(votes, default="en")


def _votes(sample: str) -> Counter[str]:
    words = WORD.findall(sample)
    return Counter({code: sum(w in known for w in words) for code, known in COMMON_WORDS.items()})


def _best(votes: Counter[str], default: str) -> str:
    code, count = votes.most_common(1)[0]
    return code if count > votes[default] else default
