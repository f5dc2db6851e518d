"""Replies that say something only together with the turn before: a yes, or a corrected value."""

import regex

from core.language import respell
from core.language.dates.vocabulary import WEEKDAYS
from memory.capture import prose
from memory.capture.local.restatements import restatement
from memory.capture.local.trimming import trimmed
from memory.capture.statements import Utterance
from memory.capture.words import DISCOURSE

AMOUNT = r"\d+(?:[.,:]\d+)?(?: ?(?:(?P<unit>mg|mcg|ml|g|kg|units)|[ap]m)\b)?"
VALUE = regex.compile(rf"\b(?:(?P<weekday>{'|'.join(WEEKDAYS)})|{AMOUNT})", regex.IGNORECASE)
NEW_VALUE = regex.compile(
    rf"\b(?:it's|it is|make that|I meant?) (?:now |actually |on |at )*(?P<value>{VALUE.pattern})"
    r"(?P<now> now| these days)?(?:,? not .{1,20})?\W*$",
    regex.IGNORECASE,
)


def implied(utterance: Utterance, reply: str) -> str:
    """The sentence that a reply stands for, or "" if it speaks for itself."""
    if utterance.previous is None:
        return ""
    if (correction := NEW_VALUE.search(reply)) and DISCOURSE["correcting"].find(reply):
        return _corrected(_said_before(utterance), correction)
    return (
        _said_before(utterance) if utterance.previous.role == "assistant" and _is_yes(reply) else ""
    )


def _said_before(utterance: Utterance) -> str:
    """The end of the previous turn as this speaker would put it; "" if it was someone else's."""
    turn = utterance.previous
    if turn is None:
        return ""
    sentences = [respell(text) for text in prose.closing_sentences(turn.text, 2)]
    if turn.role == "assistant":
        return restatement(sentences)
    return sentences[-1] if sentences and turn.is_own else ""


def _is_yes(reply: str) -> bool:
    """Words such as "right" and "I am" agree only when they stand alone."""
    first_part = regex.split(r"[,.!]", reply, maxsplit=1)[0].strip()
    agrees = DISCOURSE["yes"].opening(reply) or first_part in DISCOURSE["yes_if_alone"]
    return bool(agrees) and not DISCOURSE["reservations"].find(reply) and not reply.endswith("?")


def _corrected(earlier: str, correction: regex.Match[str]) -> str:
    """Put the new value where the earlier sentence has exactly one of its sort."""
    olds = [old for old in VALUE.finditer(earlier) if _sort(old) == _sort(correction)]
    if len(olds) != 1:
        return ""
    text = trimmed(earlier[: olds[0].start()] + correction["value"] + earlier[olds[0].end() :])
    return text if text.endswith("now") else text + (correction["now"] or "")


def _sort(value: regex.Match[str]) -> str:
    return "weekday" if value["weekday"] else (value["unit"] or "").lower()
