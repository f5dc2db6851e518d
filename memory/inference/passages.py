"""How a message and the turns before it are put to the change model, in training and in use."""

import re
from dataclasses import dataclass
from enum import StrEnum

ASSISTANT, SELF = "Assistant", "Me"
TURNS, TURN_WORDS = 2, 24
#: Put in a memo's place, it asks whether the passage is a request to forget at all.
ANY_MEMO = "Something that I told you."

LONGEST_REPLY, LONG = 6, 25
WORD = re.compile(r"\w{3,}")


class Effect(StrEnum):
    """What a message does to a memo. The order is that of the model's outputs."""

    UNTOUCHED = "untouched"
    SAME = "same"
    UPDATE = "update"
    #: One of the several things that the memo says has changed.
    PARTIAL = "partial"
    #: A goal or a loop is done or called off.
    DONE = "done"
    #: It was never true, and nothing is offered in its place.
    WRONG = "wrong"
    FORGET = "forget"


@dataclass(frozen=True)
class Passage:
    text: str
    #: Given only where a memo may name the speaker, as a team's notes do.
    speaker: str = ""
    #: Each earlier turn's speaker and words, oldest first.
    before: tuple[tuple[str, str], ...] = ()

    @property
    def is_short_reply(self) -> bool:
        """Such as "york", which says what it does only with the turn before it."""
        return bool(self.before) and len(self.text.split()) <= LONGEST_REPLY

    @property
    def is_long(self) -> bool:
        return len(self.text.split()) > LONG

    def segments(self) -> list[str]:
        turns = " ".join(f"{who}: {_shortened(words)}" for who, words in self.before[-TURNS:])
        said = f"{self.speaker}: {self.text}" if self.speaker else self.text
        return [turns, said] if turns else [said]


def spelt_like(memo: str, text: str) -> str:
    """To the model, "corolla" and "Corolla" are unrelated tokens."""
    # The first word has its capital only for being first.
    spellings = {word.lower(): word for word in WORD.findall(memo.partition(" ")[2])}
    return WORD.sub(lambda word: spellings.get(word[0].lower(), word[0]), text)


def _shortened(text: str) -> str:
    """A long turn names its subject at the start, and asks its question at the end."""
    words = text.split()
    if len(words) > TURN_WORDS:
        words[TURN_WORDS // 2 : -TURN_WORDS // 2] = ["..."]
    return " ".join(words)
