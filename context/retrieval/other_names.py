"""Lets "my brother" find what was said of Arthur, and "Arthur" what was said of "my brother".

The link is read anew from what the first search found, and is never stored. So it is known only to
those who may see the words that make it, and it goes when they are erased or stop being true.
"""

from collections.abc import Iterable, Iterator

import regex

from conversations.models import Message, Person
from core.language.kinship import RELATIVES
from core.language.wordlists import read_words
from core.language.words import STOP_WORDS, stem
from core.tokens import COMMON_WORDS
from memory.search import Hit

ROLES = read_words("context", "data/roles.txt") | set(RELATIVES)
EVERYDAY = frozenset(map(stem, COMMON_WORDS | STOP_WORDS | ROLES))
TEXTS_READ, CHARACTERS_READ, MOST_NAMES = 30, 1000, 3

_ADJECTIVE = r"(?:(?:new|old|older|younger|big|little|elder|eldest|youngest|best|late) )?"
_MINE = rf"(?i:\b(?:my|our) {_ADJECTIVE})(?P<role>\p{{L}}+)"
_NAME = r"(?P<name>\p{L}{2,})\b"
_CALLED = r"(?P<called>(?:,| is|['’]s)? (?:called|named)|['’]?s name is)"
INTRODUCTION = regex.compile(
    rf"{_MINE}(?:{_CALLED}|,| is)? {_NAME}"
    rf"|\b{_NAME}(?: is {_MINE}\b|, {_MINE},| \({_MINE}\))"
)
OWNED = regex.compile(rf"(?i)\b(?:my|our|(?P<owner>\p{{L}}+)['’]s) {_ADJECTIVE}(?P<role>\p{{L}}+)")


def by_other_names(text: str, hits: Iterable[Hit], speaker: Person | None) -> str | None:
    """The message with roles for names and names for roles, if the hits introduce any."""
    known = list(dict.fromkeys(_introduced(hits)))
    words = set(regex.findall(r"\p{L}+", text.casefold()))

    def named(owned: regex.Match[str]) -> str:
        names = [
            name
            for person, role, name in known
            if role == _plain(owned["role"]) and _is_owner(person, owned["owner"], speaker)
        ]
        unsaid = not words.intersection(names)
        return " and ".join(names[:MOST_NAMES]).title() if names and unsaid else owned[0]

    other = OWNED.sub(named, text)
    for person, role, name in known:
        if person == speaker and name in words and role in ROLES - {"friend", *map(_plain, words)}:
            other = regex.sub(rf"(?i)\b{name}\b", f"my {role}", other)
    return other if other != text else None


def _introduced(hits: Iterable[Hit]) -> Iterator[tuple[Person, str, str]]:
    """Who said it, the role and the name."""
    for hit in list(hits)[:TEXTS_READ]:
        item = hit.item
        is_own_word = not isinstance(item, Message) or item.role == Message.Role.USER
        if item.person and is_own_word and not hit.outdated:
            text = (hit.excerpt or item.text)[:CHARACTERS_READ]
            for found in INTRODUCTION.finditer(text, overlapped=True):
                if _is_name(found):
                    yield item.person, _plain(found["role"]), found["name"].casefold()


def _is_name(found: regex.Match[str]) -> bool:
    name, role = found["name"], found["role"].casefold()
    if name.casefold() in STOP_WORDS or role in STOP_WORDS:
        return False
    if found["called"] or (name.istitle() and found.start("name") > found.start("role")):
        return True
    # With no capital to go by, it must follow a known role and not look like any other word.
    looks_inflected = name.islower() and name.endswith(("s", "ed", "ing", "ly"))
    return role in ROLES and not looks_inflected and stem(name.casefold()) not in EVERYDAY


def _is_owner(person: Person, owner: str | None, speaker: Person | None) -> bool:
    if owner is None:
        return person == speaker
    return owner.casefold() in person.name.casefold().split()


def _plain(role: str) -> str:
    role = role.casefold()
    return RELATIVES[role].name if role in RELATIVES else role
