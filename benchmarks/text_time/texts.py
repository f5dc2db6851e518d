"""Prose, and texts that are likely to make a pattern backtrack or a loop go round too often."""

import random
import string
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.chatter import remark

#: Given a source of chance, the next piece of a text.
Piece = Callable[[random.Random], str]

DOCS = Path(__file__).resolve().parents[2] / "docs"
ATOMS = (
    *" \n\t.,:;!?'\"`*_-/@#$%=+~<>()[]{}|\\",
    *"aA1é’“«。中ーあ한กبשя😀ﷺßİ\u0301\u0316\uff9e\u200d\u200b\u202e\ufe0f\u00a0\u2028",
    *(
        "I ",
        "my ",
        "not ",
        "and ",
        "but ",
        "I'm ",
        "n't",
        "Dr. ",
        "U.K.",
        "no, ",
        "it ",
        "actually ",
    ),
    *("May ", "3 ", "at 5 ", "pm ", "every ", "next ", "Monday ", "ago ", "between ", "вчера "),
    *("password ", "is ", "sk-", "4111 ", "http://", "```", "remind me ", "forget ", "mg ", "ana "),
)
UNITS = (
    *"a1 .?'\"`*-[<\n中😀ﷺ\u0301",
    *("a ", "a.", "a. ", "A.", "a-", "a\n", "1 ", "1,", "1/", "1:", "\u0301\u0316", "- a\n", "a: "),
    *("I am ", "I love tea. ", "I love tea and ", "May 3 ", "password is ", "what about ", "No. "),
)


def prose(length: int, rng: random.Random) -> str:
    """The manual's paragraphs, with talk between them."""
    pages = "\n\n".join(page.read_text() for page in sorted(DOCS.rglob("*.md")))
    paragraphs = [" ".join(p.split()) for p in pages.split("\n\n") if p[:1].isalpha()]
    return fill(lambda rng: f"{remark(rng)} {rng.choice(paragraphs)}\n\n", length, rng)


def fill(piece: Piece, length: int, rng: random.Random) -> str:
    pieces, size = [], 0
    while size < length:
        pieces.append(piece(rng))
        size += len(pieces[-1])
    return "".join(pieces)[:length]


def awkward(count: int, rng: random.Random) -> Iterator[tuple[str, Piece]]:
    """The known kinds, then `count` that chance makes. Each has a name to report it by."""
    for unit in UNITS:
        yield ascii(unit), _always(unit)
    yield from _NEVER_THE_SAME.items()
    for _ in range(count):
        unit = "".join(rng.choices(ATOMS, k=rng.randint(1, 5)))
        yield ascii(unit), _always(unit)


def _always(unit: str) -> Piece:
    return lambda _: unit


def _letters(rng: random.Random, count: int) -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=count))


#: These defeat every cache.
_NEVER_THE_SAME: dict[str, Piece] = {
    "random words": lambda rng: f"{_letters(rng, 4)} ",
    "random identifiers": lambda rng: f"{_letters(rng, 2)}_{rng.randrange(100)} ",
    "random numbers": lambda rng: f"{rng.randrange(10**5)} ",
    "random dates": lambda rng: f"{rng.randint(1, 28)} May {rng.randint(1950, 2050)}, ",
    "random facts": lambda rng: f"I love {_letters(rng, 5)}. ",
    "random secrets": lambda rng: f"I love tea. My password is {_letters(rng, 6)}1. ",
    "random Han": lambda rng: chr(rng.randint(0x4E00, 0x9FFF)),
    "random characters": lambda rng: chr(rng.randint(0x20, 0x2FFF)),
    "random atoms": lambda rng: rng.choice(ATOMS),
}
