"""Split a sentence into clauses that each make one claim.

The parser is unsure of long, unpunctuated chat, so a sentence is first cut wherever a clause could
begin. Each piece then either opens a clause or is joined back on to the one before.
"""

from __future__ import annotations

from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from memory.capture.local.coordination import borrowed_subject
from memory.capture.local.questions import asks, interrupts
from memory.capture.local.syntax import FINITE, SUBJECTS
from memory.capture.local.trimming import trimmed
from memory.capture.words import CUES, GRAMMAR
from memory.language import parse

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

PAUSES = (",", ";", ":", "-", "--", "–", "—", "...", "…")


def split(sentence: str) -> list[str]:
    if not (doc := parse(sentence)):
        return []
    cuts = [0, *(token.i for token in doc[1:] if _could_begin_clause(token)), len(doc)]
    pieces = [doc[start:end] for start, end in pairwise(cuts)]
    starts, lent = [0], {0: ""}
    for piece, following in zip(pieces[1:], [*pieces[2:], None], strict=False):
        current = doc[starts[-1] : piece.start]
        subject = borrowed_subject(_body(piece))
        if subject or _opens_clause(piece, current, following):
            starts.append(piece.start)
            lent[piece.start] = subject
    return [_text(doc[start:end], lent[start]) for start, end in pairwise([*starts, len(doc)])]


def _could_begin_clause(token: Token) -> bool:
    before = token.nbor(-1)
    if before.text in PAUSES and (before.whitespace_ or before.text != "-"):
        return True
    if before.lower_ in GRAMMAR["connectives"]:
        return False
    if token.lower_ in GRAMMAR["connectives"]:
        return not _joins_subjects(token)
    return _runs_on(token)


def _joins_subjects(conjunction: Token) -> bool:
    """True of the "and" in "my wife and I agreed"."""
    if conjunction.dep_ == "cc" and conjunction.head.dep_ in SUBJECTS:
        return True
    before = takewhile(lambda t: t.text not in PAUSES, reversed(conjunction.doc[: conjunction.i]))
    return conjunction.lower_ == "and" and not any(t.pos_ in ("VERB", "AUX") for t in before)


def _runs_on(token: Token) -> bool:
    """Whether a new clause starts here with nothing to mark it, as in "I'm Sam I live in Leeds"."""
    before, earlier = token.nbor(-1), token.doc[max(0, token.i - 4) : token.i]
    if before.lower_ in GRAMMAR["subordinators"] or before.pos_ in ("AUX", "SCONJ", "CCONJ"):
        return False
    if interrupts(token.doc[token.i :]):
        is_asking = any(t.lower_ in GRAMMAR["question_words"] for t in earlier)
        return not is_asking and before.lower_ not in GRAMMAR["subjects"]
    subject = token.head if token.dep_ == "poss" else token
    if token.lower_ not in GRAMMAR["subjects"] or (
        subject.dep_ not in SUBJECTS and token.text != "I"
    ):
        return False
    if before.lemma_ in GRAMMAR["clause_heads"] or _reports(earlier) or before.pos_ == "ADP":
        return False
    verb = subject.head
    is_complete = any(child.dep_ in ("dobj", "attr", "acomp") for child in verb.rights)
    is_finite = verb.tag_ in FINITE or any(child.tag_ in FINITE for child in verb.lefts)
    return (is_finite or token.text == "I") and (verb.dep_ != "relcl" or is_complete)


def _opens_clause(piece: Span, current: Span, following: Span | None) -> bool:
    body, joint = _body(piece), piece[0].lower_
    if not body:
        return False
    if _is_lead_in(_body(current)):
        return current[0].lower_ in ("since", "as") and asks(body)
    if asks(body):
        return True
    if _holds_scope(current, joint) or (joint in ("as", "since") and not _gives_reason(body)):
        return False
    if _reverses(body) or (joint == "though" and piece[0].nbor(-1).lower_ == "even"):
        return False
    if _is_lead_in(body):
        is_fronted = joint in GRAMMAR["connectives"] or piece[0].nbor(-1).text != ","
        return (
            is_fronted and following is not None and _has_clause(following) and _has_clause(current)
        )
    return _has_clause(body) or _commands(body)


def _body(piece: Span) -> Span:
    """The piece without the connective that joins it on."""
    skip = 0
    while skip < len(piece) and piece[skip].lower_ in GRAMMAR["connectives"]:
        if piece.start == 0 and piece[skip].lower_ in GRAMMAR["subordinators"]:
            break
        skip += 1
    return piece[skip:]


def _has_clause(span: Span) -> bool:
    """Whether a subject and its verb are both here, and not inside a subordinate clause."""
    for token in span:
        verb = token.head
        if token.dep_ in SUBJECTS and span.start <= verb.i < span.end:
            marks = (t for t in span.doc[span.start : token.i + 1] if t.head == verb)
            if not any(
                t.lower_ in GRAMMAR["subordinators"]
                and t.lower_ not in ("as", "since", "though")
                and t.tag_ != "DT"
                for t in marks
            ):
                return verb.dep_ != "relcl" or token.left_edge.i <= span.start + 1
    return bool(span) and span[0].text == "I" and len(span) > 2


def _is_lead_in(span: Span) -> bool:
    """True of "last week" and "when I was young", which wait for a clause."""
    words = [token for token in span if not token.is_punct]
    if not words or asks(span):
        return False
    if words[0].lower_ in GRAMMAR["subordinators"] and words[0].tag_ != "DT":
        return sum(t.dep_ in SUBJECTS for t in words) <= 1
    if _has_clause(span) or any(t.tag_ in FINITE for t in words):
        return False
    is_time = any(t.lemma_ in GRAMMAR["times"] for t in words) and not any(
        t.pos_ == "VERB" or t.lower_ in GRAMMAR["judgements"] for t in words
    )
    return is_time or words[0].tag_ in ("IN", "TO") or all(t.pos_ == "ADV" for t in words)


def _commands(span: Span) -> bool:
    first = span[0]
    is_request = first.lower_ in ("please", "let", "never", "always") or first.lemma_ == "do"
    follows_pause = span.start > 0 and first.nbor(-1).lower_ not in ("and", "as")
    return follows_pause and (is_request or (first.tag_ == "VB" and first.dep_ != "conj"))


def _holds_scope(current: Span, joint: str) -> bool:
    """Whether what comes next is still part of an "if", a report or a reason for thanks."""
    if GRAMMAR["conditions"].opening(current.text):
        return True
    if joint == "because":
        return bool(CUES["thanks"].find(current.text) or CUES["limit"].find(current.text))
    governs = any(
        t.lemma_ in GRAMMAR["reporting"] and any(c.dep_ == "ccomp" for c in t.rights)
        for t in current
    )
    is_accord = bool(CUES["accord"].find(current.text)) and joint != "but"
    return is_accord or (joint == "and" and governs)


def _reverses(body: Span) -> bool:
    """True of "I sold it" and a bare "I quit", which undo the clause before."""
    verbs = [token for token in body if token.lemma_ in GRAMMAR["reversals"]]
    points_back = any(token.lower_ in ("it", "them") and token.i > body.start for token in body)
    return bool(verbs) and body[0].text == "I" and (points_back or verbs[0].i == body.end - 1)


def _gives_reason(body: Span) -> bool:
    """True after the "since" of "since I'm vegan", not of "since I was ten"."""
    return len(body) > 1 and body[0].text == "I" and body[1].tag_ == "VBP"


def _reports(span: Span) -> bool:
    return any(
        token.lemma_ in GRAMMAR["reporting"] or token.lower_ in GRAMMAR["reporting"]
        for token in span
    )


def _text(clause: Span, subject: str) -> str:
    if subject:
        return f"{subject} {trimmed(clause.text)}"
    is_reason = clause[0].lower_ in ("since", "as", "although", "yet") and _gives_reason(clause[1:])
    is_whole = len(clause) == len(clause.doc)
    return clause[1:].text if is_reason and not is_whole else clause.text
