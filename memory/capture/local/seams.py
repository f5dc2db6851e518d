"""The places in a sentence where a new clause could begin."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

import regex

from core.language.phrases import FLAGS
from memory.capture.local.questions import interrupts
from memory.capture.local.syntax import FINITE, SUBJECTS, is_companion
from memory.capture.words import GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

PAUSES = (",", ";", ":", "-", "--", "–", "—", "...", "…")
STARTERS = ("connectives", "subjects", "speaker", "third_person", "requests")
ANY_SEAM = regex.compile(
    rf"[,;:–—…]| -|- |\.\.|(?<= )(?:{'|'.join(GRAMMAR[name].pattern for name in STARTERS)})", FLAGS
)


def may_have_seams(sentence: str) -> bool:
    """A test that needs no parse."""
    return bool(ANY_SEAM.search(sentence))


def seams(doc: Doc) -> list[int]:
    return [token.i for token in doc[1:] if _is_seam(token)]


def _is_seam(token: Token) -> bool:
    before = token.nbor(-1)
    if before.text in PAUSES and (before.whitespace_ or before.text != "-"):
        return True
    if before.lower_ in GRAMMAR["connectives"] or before.lower_ == "even":
        return False
    if token.lower_ in GRAMMAR["connectives"]:
        return token.head.pos_ not in ("ADJ", "ADV") if token.lower_ == "so" else not _pairs(token)
    return _runs_on(token)


def _pairs(conjunction: Token) -> bool:
    """True of the "and" in "my wife and I agreed"."""
    if conjunction.dep_ == "cc" and conjunction.head.dep_ in SUBJECTS:
        return True
    earlier = reversed(conjunction.doc[: conjunction.i])
    words = list(takewhile(lambda token: token.text not in PAUSES, earlier))
    if conjunction.lower_ != "and" or not words or any(t.pos_ in ("VERB", "AUX") for t in words):
        return False
    return words[0].pos_ in ("PROPN", "PRON") or is_companion(words[0].lemma_)


def _runs_on(token: Token) -> bool:
    """Whether a clause starts here with nothing to mark it, as in "I'm Sam I live in Leeds"."""
    before, earlier = token.nbor(-1), token.doc[max(0, token.i - 4) : token.i]
    if before.lower_ in GRAMMAR["subordinators"] or before.pos_ in ("AUX", "SCONJ", "CCONJ", "ADP"):
        return False
    if interrupts(token.doc[token.i :]):
        is_asking = any(word.lower_ in GRAMMAR["question_words"] for word in earlier)
        is_object = token.pos_ == "PRON" and before.pos_ == "VERB"
        return not is_asking and not is_object and before.lower_ not in GRAMMAR["subjects"]
    if token.lower_ in ("he", "she") and before.nbor(-1 if before.i else 0).lower_ == "called":
        return True
    reports = any(word.lemma_ in GRAMMAR["reporting"] for word in earlier)
    return not reports and before.lemma_ not in GRAMMAR["clause_heads"] and _is_new_subject(token)


def _is_new_subject(token: Token) -> bool:
    """False of the second "I" in "I love the book I read", whose verb lacks its own object."""
    subject = token.head if token.dep_ == "poss" else token
    verb = subject.head
    is_finite = any(word.tag_ in FINITE for word in (verb, *verb.lefts))
    is_subject = token.lower_ in GRAMMAR["subjects"] and subject.dep_ in SUBJECTS and is_finite
    is_complete = any(child.dep_ in ("dobj", "attr", "acomp") for child in verb.rights)
    describes_noun = verb.dep_ == "relcl" and token.nbor(-1).pos_ in ("NOUN", "PRON")
    return (is_subject or token.text == "I") and (is_complete or not describes_noun)
