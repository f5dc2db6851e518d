"""Cuts a message into the passages that the change model reads, each with the turns it needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from conversations.models import Message
from core.language.sentences import split_sentences
from memory.capture.prose import is_role_play, sentences
from memory.exchange import Exchange
from memory.inference.passages import ASSISTANT, SELF, TURNS, Passage
from memory.models import Memo

LONGEST, MOST = 55, 6
#: A longer message is taken to name what it is about.
LEANS_UP_TO = 20
#: Outside a thread, "that" points no further back.
STILL_IN_MIND = timedelta(days=2)
#: In a note or an agreement, anyone may speak for the group. Other memos are their subject's alone.
COMMON_KINDS = (Memo.Kind.NOTE, Memo.Kind.AGREEMENT)


def passages_of(text: str, before: Sequence[tuple[str, str]] = ()) -> list[Passage]:
    """Only the speaker's own words: no code, quotation or role play. Of a long text, its ends."""
    texts = list(_packed(sentences(text)))
    del texts[MOST - 2 : -2]
    leans = sum(len(text.split()) for text in texts) <= LEANS_UP_TO
    return [Passage(text, before=tuple(before[-TURNS:]) if leans else ()) for text in texts]


def passages_in(exchange: Exchange) -> list[Passage]:
    previous = exchange.utterance.previous
    if previous and is_role_play(previous):
        return []
    return passages_of(exchange.message.text, turns_in(exchange))


def told_in(text: str) -> list[str]:
    """Its sentences that are not questions."""
    return [sentence for sentence in split_sentences(text) if not sentence.endswith("?")]


def turns_in(exchange: Exchange) -> list[tuple[str, str]]:
    return turns_of(leaned_on(exchange), exchange.message.person_id)


def leaned_on(exchange: Exchange) -> tuple[Message, ...]:
    """The turns just before it. In a thread the first of them is its root."""
    message = exchange.message
    in_thread = message.session and message.session.is_thread
    earlier = tuple(t for t in exchange.earlier if in_thread or message.at - t.at < STILL_IN_MIND)
    root = message.session.branched_from if message.session and len(earlier) < TURNS else None
    if root and not root.withheld and root.audience.covers(message.audience):
        earlier = root, *earlier
    return earlier[-TURNS:]


def turns_of(earlier: Iterable[Message], speaker: int | None) -> list[tuple[str, str]]:
    def who(turn: Message) -> str:
        if turn.role != Message.Role.USER:
            return ASSISTANT
        return SELF if turn.person_id == speaker else _name(turn)

    return [(who(turn), turn.text) for turn in earlier]


def as_read_for(memo: Memo, passage: Passage, message: Message) -> Passage:
    """A group's memo may name the speaker: "I'm handing billing over" ends "Marco owns billing"."""
    if memo.kind not in COMMON_KINDS or message.audience.people == [message.person_id]:
        return passage
    name = _name(message)
    before = tuple((name if who == SELF else who, words) for who, words in passage.before)
    return replace(passage, speaker=name, before=before)


def _name(message: Message) -> str:
    return message.person.name[:30].title() if message.person else "Someone"


def _packed(said: Iterable[str]) -> Iterator[str]:
    words: list[str] = []
    for sentence in map(str.split, said):
        if words and len(words) + len(sentence) > LONGEST:
            yield " ".join(words)
            words = []
        if words and words[-1][-1].isalnum():
            words[-1] += "."
        words += sentence
        while len(words) > LONGEST * 1.3:
            cut = _pause(words)
            yield " ".join(words[:cut])
            words = words[cut:]
    if words:
        yield " ".join(words)


def _pause(words: list[str]) -> int:
    """Where to cut a sentence that runs on: after the last comma that leaves a passage."""
    commas = (end for end in range(LONGEST, LONGEST // 2, -1) if words[end - 1].endswith(","))
    return next(commas, LONGEST)
