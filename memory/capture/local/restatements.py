"""Put what an assistant said about a person into that person's mouth."""

from __future__ import annotations

from typing import TYPE_CHECKING

import regex

from core.language import parse_grammar
from memory.capture.local.syntax import SUBJECTS
from memory.capture.local.trimming import trimmed
from memory.capture.words import DISCOURSE, GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Token

FIRST_PERSON = {"your": "my", "yours": "mine", "yourself": "myself"}
BE = {"are": "am", "'re": "'m", "were": "was"}


def restatement(sentences: list[str]) -> str:
    """Turn a closing "So you live in Berlin, right?" into "I live in Berlin"."""
    bare = (
        trimmed(s.rstrip("?"), DISCOURSE["restating"], DISCOURSE["checking"]) for s in sentences
    )
    last = next(filter(None, reversed(list(bare))), "")
    is_offer = DISCOURSE["offers"].find(last) or GRAMMAR["speaker"].find(last)
    if is_offer or not GRAMMAR["listener"].find(last):
        return ""
    tokens = list(parse_grammar(last))
    is_advice_or_choice = any(token.tag_ == "MD" or token.lower_ == "or" for token in tokens)
    return "" if is_advice_or_choice else regex.sub(r"\bany ", "", _as_statement(tokens))


def _as_statement(tokens: list[Token]) -> str:
    words = [_flipped(token) + token.whitespace_ for token in tokens]
    opener = tokens[0].lower_
    subject = next((token for token in tokens if token.dep_ in SUBJECTS), None)
    if opener not in GRAMMAR["auxiliaries"] and opener not in ("have", "has"):
        return "".join(words)
    if subject is None:
        return ""
    end = 2 if tokens[1].lower_ == "you" else subject.i + 1
    verb = [] if opener == "do" else [words[0].lower()]
    return "".join([*words[1:end], *verb, *words[end:]])


def _flipped(token: Token) -> str:
    if token.lower_ == "you":
        return "me" if token.dep_ in ("dobj", "pobj", "dative") else "I"
    neighbours = token.doc[max(0, token.i - 1) : token.i + 2]
    if token.lower_ in BE and any(neighbour.lower_ == "you" for neighbour in neighbours):
        return BE[token.lower_]
    return FIRST_PERSON.get(token.lower_, token.text)
