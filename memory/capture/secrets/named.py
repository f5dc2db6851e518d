"""Secrets that are known by what they are called: a name, a link, and a value."""

from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile

import regex

from core.language.phrases import Phrases, phrase_lists
from memory.capture.words import SECRETS

WORDS = phrase_lists(SECRETS)
NAMES = Phrases(
    name for key in ("names", "loose_names", "foreign_names") for name in SECRETS[key].split(",")
)
REACH = 120
MOST_WORDS_BETWEEN = 7
MOST_NAMES = 200
LEAST_DIGITS = 3
QUOTES = "\"'`“”‘’«»"
PLACEHOLDERS = ("$", "<", "{")
STOPS = frozenset(".,;!?()")

WORD = regex.compile(
    r"'s\b|[:=,;()]|[.!?](?!\S)|\p{Han}|は|[^\s:=,;()\p{Han}]+?(?=[.!?]?(?:[\s:=,;()。\p{Han}]|$))"
)


def named_values(text: str) -> Iterator[str]:
    # Settings and flags are names too: DB_PASSWORD, --api-key.
    spaced = regex.sub(r"[_-]|'(?=s\b)", " ", text.replace("’", "'"))
    for name in islice(NAMES.find_all(spaced), MOST_NAMES):
        before = WORD.findall(text[max(0, name.start() - REACH) : name.start()])
        after = WORD.findall(text[name.end() : name.end() + REACH].replace("’", "'"))
        before = _sentence(before[::-1])
        value = _after(name[0], before, after) or _before(before, after)
        if value := value.strip(QUOTES):
            yield value


def _after(name: str, before: list[str], after: list[str]) -> str:
    if name not in WORDS["names"] and name not in WORDS["loose_names"]:
        if code := next(filter(_is_code, _sentence(after)[:MOST_WORDS_BETWEEN]), ""):
            return code
    elif after and _is_code(after[0]):
        return after[0]
    is_set = bool(WORDS["setting"].find(" ".join(before)))
    for words in _linked(after, is_set=is_set):
        if value := _value(words, may_be_plain=name not in WORDS["loose_names"]):
            return value
    # "I have a new PIN. It's 4821."
    following = after[len(_sentence(after)) + 1 :]
    points_back = following and following[0].lower() in ("it", "it's", "its")
    return _value(following, may_be_plain=False) if points_back else ""


def _linked(after: list[str], *, is_set: bool) -> Iterator[list[str]]:
    """What follows each link. "The password length is 8" has none, being about the length."""
    words = list(dropwhile(WORDS["fillers"].__contains__, after))
    if not words or not any(words[0] in WORDS[key] for key in ("links", "prepositions")):
        return
    for index, word in enumerate(words[: MOST_WORDS_BETWEEN + 1]):
        rest = words[index + 1 :]
        # "I reset my password to get in" gives a purpose, which takes more than one word.
        is_set_to = is_set and word.lower() == "to" and rest and _stands_out(_sentence(rest))
        if word in WORDS["links"] or is_set_to:
            yield rest
        elif word in STOPS or word.lower() in ("and", "but", "because", "so"):
            return


def _stands_out(words: list[str]) -> bool:
    return len(words) == 1 or any(_is_code(w) or not w.islower() for w in words[:1])


def _value(words: list[str], *, may_be_plain: bool) -> str:
    words = list(dropwhile(_leads_on, words))
    if words and (_is_code(words[0]) or (may_be_plain and words[0][0] in QUOTES)):
        return words[0]
    run = takewhile(lambda word: word not in STOPS and word not in WORDS["breaks"], words)
    values = [word for word in run if not _describes(word)]
    is_first = words and not _describes(words[0])
    is_count = len(values) == 1 and values[0].isdigit()
    return " ".join(values) if may_be_plain and is_first and not is_count else ""


def _before(before: list[str], after: list[str]) -> str:
    """`before` runs backwards from the name."""
    ends_there = not after or after[0] in STOPS or after[0] in WORDS["breaks"]
    for index, word in enumerate(before[:3]):
        link, value = [*before[index + 1 : index + 3], "", ""][:2]
        if word in WORDS["owners"] and link in WORDS["back_links"] and ends_there:
            return value if _is_code(value) or (value and value[-1] in QUOTES) else ""
    return ""


def _sentence(words: list[str]) -> list[str]:
    return list(takewhile(lambda word: word not in (".", "!", "?"), words))


def _leads_on(word: str) -> bool:
    is_change = word.lower() == "to" or WORDS["setting"].opening(word)
    return word in WORDS["fillers"] or word in WORDS["links"] or bool(is_change and word.isalpha())


def _describes(word: str) -> bool:
    is_inflected = word.islower() and word.endswith(("ed", "ing", "ly"))
    return word in WORDS["descriptions"] or is_inflected or word.startswith(PLACEHOLDERS)


def _is_code(word: str) -> bool:
    """Three digits or more, or letters mixed with digits or signs. A version is neither."""
    word = word.strip(QUOTES)
    if not any(map(str.isalpha, word)):
        return "." not in word and sum(map(str.isdigit, word)) >= LEAST_DIGITS
    is_placeholder = word.startswith(PLACEHOLDERS)
    return (
        len(word) > 3 and not is_placeholder and any(c.isdigit() or c in "!@#$%^&*" for c in word)
    )
