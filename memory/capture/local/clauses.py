"""Split a sentence into clauses that each make one claim.

The parser is unsure of long, unpunctuated chat, so a sentence is first cut wherever a clause could
begin. Each piece then either opens a clause or is joined back on to the one before.
"""

from __future__ import annotations

from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING

from core.language import parse_grammar
from memory.capture.local.coordination import borrowed_subject
from memory.capture.local.questions import asks
from memory.capture.local.seams import PAUSES, may_have_seams, seams
from memory.capture.local.syntax import FINITE, SUBJECTS, is_time
from memory.capture.local.trimming import punctuated, trimmed
from memory.capture.words import CUES, DISCOURSE, GRAMMAR

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

REASONS = ("since", "as")


def split(sentence: str) -> list[str]:
    if not may_have_seams(sentence):
        return [sentence]
    # Written as the clause will be, so that a sentence of one clause is parsed only once.
    doc = parse_grammar(punctuated(sentence))
    pieces = [doc[start:end] for start, end in pairwise([0, *seams(doc), len(doc)])]
    starts, subjects = [0], {0: ""}
    for piece, following in zip_longest(pieces[1:], pieces[2:]):
        current = doc[starts[-1] : piece.start]
        subject = borrowed_subject(_body(piece))
        if subject or _opens_clause(piece, current, following):
            starts.append(piece.start)
            subjects[piece.start] = subject
    return [_text(doc[start:end], subjects[start]) for start, end in pairwise([*starts, len(doc)])]


def _opens_clause(piece: Span, current: Span, following: Span | None) -> bool:
    body, joint = _body(piece), piece[0].lower_
    if not body:
        return False
    if _is_lead_in(_body(current)):
        return current[0].lower_ in REASONS and asks(body)
    if (
        asks(body)
        or _ends_by_asking(piece, current, following)
        or (following is None and _is_afterthought(piece))
    ):
        return True
    if _is_in_scope(current, joint) or _reverses(body) or (joint in REASONS and not _is_now(body)):
        return False
    if _gives_the_date(body):
        return False
    if _is_lead_in(body):
        if joint == "and" and is_time(body[0]) and is_time(piece[0].nbor(-1)):
            return False
        leads_next = joint in GRAMMAR["connectives"] or piece[0].nbor(-1).text != ","
        return leads_next and following is not None and all(map(_has_clause, (current, following)))
    return _has_clause(body) or _commands(body)


def _ends_by_asking(piece: Span, current: Span, following: Span | None) -> bool:
    """True of the end of "I'm vegan, snack ideas?", which has no verb to show that it asks."""
    is_set_off = piece[0].nbor(-1).text in PAUSES and following is None
    is_tag = piece.text.rstrip("?") in DISCOURSE["checking"]
    return (
        is_set_off and piece[-1].text == "?" and not is_tag and not asks(_body(current) or current)
    )


def _body(piece: Span) -> Span:
    """The piece without the connective that joins it on."""
    if piece.start == 0:
        return piece
    words = (token for token in piece if token.lower_ not in GRAMMAR["connectives"])
    return piece.doc[next((token.i for token in words), piece.end) : piece.end]


def _has_clause(span: Span) -> bool:
    """Whether a subject and its verb are both here, and not inside a subordinate clause."""
    if len(span) > 2 and span[0].text == "I":
        return True
    return any(_is_main_subject(token, span) for token in span if token.dep_ in SUBJECTS)


def _is_main_subject(subject: Token, span: Span) -> bool:
    verb = subject.head
    openers = (token for token in span.doc[span.start : subject.i + 1] if token.head == verb)
    is_subordinate = any(t.lower_ in GRAMMAR["subordinators"] and t.tag_ != "DT" for t in openers)
    is_relative = verb.dep_ == "relcl" and subject.left_edge.i > span.start + 1
    return span.start <= verb.i < span.end and not is_subordinate and not is_relative


def _is_lead_in(span: Span) -> bool:
    """True of "last week" and "when I was young", which wait for a clause."""
    words = [token for token in span if not token.is_punct]
    if not words or asks(span):
        return False
    if words[0].lower_ in GRAMMAR["subordinators"] and words[0].tag_ != "DT":
        return sum(token.dep_ in SUBJECTS for token in words) <= 1
    if _has_clause(span) or any(token.tag_ in FINITE for token in words):
        return False
    is_remark = any(
        (t.pos_ == "VERB" and t.lower_ != "starting") or t.lower_ in GRAMMAR["judgements"]
        for t in words
    )
    is_date = any(map(is_time, words)) and not is_remark
    return is_date or words[0].tag_ in ("IN", "TO") or all(t.pos_ == "ADV" for t in words)


def _is_afterthought(piece: Span) -> bool:
    """True of the end of "the power went off - so annoying"."""
    adds_substance = any(
        t.pos_ in ("NOUN", "PROPN", "NUM", "VERB") or t.dep_ == "neg" for t in piece
    )
    return piece[0].nbor(-1).text in ("-", "–", "—") and not adds_substance


def _commands(span: Span) -> bool:
    first = span[0]
    is_order = GRAMMAR["orders"].opening(span.text) or (first.tag_ == "VB" and first.dep_ != "conj")
    has_verb = any(token.tag_ == "VB" for token in span[:4])
    return bool(is_order) and has_verb and first.nbor(-1).lower_ not in ("and", "as")


def _is_in_scope(current: Span, joint: str) -> bool:
    """Whether what comes next is still part of an "if", a report or a reason for thanks."""
    if GRAMMAR["conditions"].opening(current.text):
        return True
    if ":" in current.text and CUES["thanks"].find(current.text):
        return True
    if joint == "because":
        return bool(CUES["thanks"].find(current.text) or CUES["limit"].find(current.text))
    reporters = (token for token in current if token.lemma_ in GRAMMAR["reporting"])
    reports = any(child.dep_ == "ccomp" for token in reporters for child in token.rights)
    is_accord = bool(CUES["accord"].find(current.text)) and joint != "but"
    return is_accord or (reports and joint == "and")


def _reverses(body: Span) -> bool:
    """True of "I sold it", "I quit" and "I'm not", which undo the clause before."""
    words = [token for token in body if not token.is_punct]
    if words and all(t.pos_ in ("PRON", "AUX", "PART", "ADV") for t in words):
        return any(token.dep_ == "neg" for token in words)
    verbs = [token for token in words if token.lemma_ in GRAMMAR["reversals"]]
    points_back = any(token.lower_ in ("it", "them") for token in words)
    return bool(verbs) and body[0].text == "I" and (points_back or verbs[0] == words[-1])


def _gives_the_date(body: Span) -> bool:
    """True of the end of "I must pay the bill, it's due on Friday"."""
    return bool(GRAMMAR["scheduling"].opening(body.text)) and any(map(is_time, body))


def _is_now(body: Span) -> bool:
    """True after the "since" of "since I'm vegan", not of "since I was ten"."""
    return len(body) > 1 and body[0].text == "I" and body[1].tag_ == "VBP"


def _text(clause: Span, subject: str) -> str:
    if subject:
        return f"{subject} {trimmed(clause.text)}"
    if clause[:2].text in ("As a", "As an") and not any(t.tag_ in FINITE for t in clause):
        return f"I'm {clause[1:].text}"
    is_reason = clause[0].lower_ in (*REASONS, "although", "yet") and _is_now(clause[1:])
    return clause[1:].text if is_reason and len(clause) < len(clause.doc) else clause.text
