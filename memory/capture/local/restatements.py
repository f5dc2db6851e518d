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

SWAPPED = {
    "your": "my",
    "yours": "mine",
    "yourself": "myself",
    "i": "you",
    "me": "you",
    "my": "your",
}
BE = {
    "you": {"are": "am", "'re": "'m", "were": "was"},
    "i": {"am": "are", "'m": "'re", "was": "were"},
}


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


def in_first_person(sentence: str) -> str:
    """Turn "What should I call you?" into "What should you call me?"."""
    if not GRAMMAR["listener"].find(sentence) and not GRAMMAR["speaker"].find(sentence):
        return sentence
    text = "".join(_flipped(token) + token.whitespace_ for token in parse_grammar(sentence))
    return text[0].upper() + text[1:]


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
        is_object = token.dep_ in ("dobj", "pobj", "dative") or token.head.lemma_ == "call"
        return "me" if is_object and token.head.i < token.i else "I"
    for neighbour in token.doc[max(0, token.i - 1) : token.i + 2]:
        if verb := BE.get(neighbour.lower_, {}).get(token.lower_):
            return verb
    return SWAPPED.get(token.lower_, token.text)
