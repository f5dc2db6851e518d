"""Replies that say something only together with the turn before: a yes, or a corrected value."""

from __future__ import annotations

from typing import TYPE_CHECKING

import regex

from memory.capture import prose
from memory.capture.dates.periods import WEEKDAYS
from memory.capture.local.syntax import SUBJECTS
from memory.capture.local.trimming import trimmed
from memory.capture.statements import Utterance
from memory.capture.words import DISCOURSE, GRAMMAR
from memory.language import parse_grammar, respell

if TYPE_CHECKING:
    from spacy.tokens import Token

LONGEST_TURN = 2_000
FIRST_PERSON = {"your": "my", "yours": "mine", "yourself": "myself"}
BE = {"are": "am", "'re": "'m", "were": "was"}
VALUE = regex.compile(
    rf"(?i)\b(?:(?P<weekday>{'|'.join(WEEKDAYS)})|\d+(?:[.,:]\d+)?(?: ?(?P<unit>mg|mcg|ml|g|kg|units|[ap]m)\b)?)"
)
NEW_VALUE = regex.compile(
    rf"(?i)\b(?:it's|it is|make that|I meant?) (?:now |actually |on |at )*(?P<value>{VALUE.pattern[4:]})"
    r"(?P<now> now| these days)?(?:,? not .{1,20})?\W*$"
)


def said_before(utterance: Utterance) -> str:
    """The end of the previous turn as this speaker would put it, or "" if it was someone else's."""
    turn = utterance.previous
    if turn is None or not (sentences := prose.sentences(turn.text[-LONGEST_TURN:])):
        return ""
    if turn.role == "user":
        return respell(sentences[-1]) if turn.speaker in ("", utterance.speaker) else ""
    about_them = [text for text in sentences[-2:] if GRAMMAR["listener"].find(text)]
    is_last = about_them and (about_them[-1] == sentences[-1] or not _restatement(sentences[-1]))
    return (
        _in_first_person(_restatement(about_them[-1]))
        if turn.role == "assistant" and is_last
        else ""
    )


def implied(utterance: Utterance, reply: str) -> str:
    """The sentence that a reply stands for, or "" if it speaks for itself."""
    if correction := NEW_VALUE.search(reply):
        return (
            _corrected(said_before(utterance), correction)
            if DISCOURSE["correcting"].find(reply)
            else ""
        )
    is_yes = DISCOURSE["yes"].opening(reply) and not DISCOURSE["reservations"].find(reply)
    if not is_yes or not utterance.previous or utterance.previous.role != "assistant":
        return ""
    # "Right now I'm busy" is no yes.
    rest = trimmed(reply, openers=DISCOURSE["yes"])
    if rest and reply.lower().startswith(("right", "i ", "true")) and "," not in reply:
        return ""
    return said_before(utterance)


def _restatement(sentence: str) -> str:
    text = trimmed(respell(sentence).rstrip("?"), DISCOURSE["restating"], DISCOURSE["checking"])
    is_choice = DISCOURSE["offers"].find(text) or regex.search(r"\bor\b", text)
    return "" if is_choice else text


def _in_first_person(text: str) -> str:
    """Turn "you live in Berlin" and "do you live in Berlin" into "I live in Berlin"."""
    if not text or GRAMMAR["speaker"].find(text):
        return ""
    tokens = list(parse_grammar(text))
    words = [_flipped(token) + token.whitespace_ for token in tokens]
    opener = tokens[0].lower_
    if opener in GRAMMAR["auxiliaries"] or opener in ("have", "has"):
        subject = next((token for token in tokens if token.dep_ in SUBJECTS), None)
        if subject is None or tokens[0].tag_ == "MD":
            return ""
        end = 2 if tokens[1].lower_ == "you" else subject.i + 1
        verb = [] if opener == "do" else [words[0].lower()]
        words = [*words[1:end], *verb, *words[end:]]
    return regex.sub(r"\bany\b ", "", "".join(words))


def _flipped(token: Token) -> str:
    if token.lower_ == "you":
        return "me" if token.dep_ in ("dobj", "pobj", "dative") else "I"
    neighbours = token.doc[max(0, token.i - 1) : token.i + 2]
    if token.lower_ in BE and any(t.lower_ == "you" for t in neighbours):
        return BE[token.lower_]
    return FIRST_PERSON.get(token.lower_, token.text)


def _corrected(earlier: str, correction: regex.Match[str]) -> str:
    """Put the new value where the earlier sentence has exactly one of its sort."""
    olds = [old for old in VALUE.finditer(earlier) if _sort(old) == _sort(correction)]
    if len(olds) != 1:
        return ""
    text = trimmed(earlier[: olds[0].start()] + correction["value"] + earlier[olds[0].end() :])
    return text if text.endswith("now") else text + (correction["now"] or "")


def _sort(value: regex.Match[str]) -> str:
    unit = (value["unit"] or "").lower()
    return "weekday" if value["weekday"] else {"am": "", "pm": ""}.get(unit, unit)
