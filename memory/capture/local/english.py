"""Read the English sentences of one message, in order."""

from collections.abc import Iterator
from dataclasses import replace

from memory.capture.attributes import described
from memory.capture.dates import with_dates, with_delay_resolved
from memory.capture.local import clauses, replies
from memory.capture.local.classifier import classify
from memory.capture.local.grammar import possible_kinds
from memory.capture.local.prefilter import might_matter
from memory.capture.local.pronouns import resolved
from memory.capture.local.trimming import as_sentence, trimmed
from memory.capture.statements import Statement, Utterance
from memory.capture.words import GRAMMAR
from memory.language import parse_grammar, respell

THRESHOLD = 0.55
CREDIT_PER_REACTION = 0.05
MAX_REACTIONS = 4
LONGEST_NOTE = 600


def read(utterance: Utterance, sentences: list[str]) -> Iterator[Statement]:
    waiting = [respell(sentence) for sentence in sentences]
    if implied := replies.implied(utterance, waiting[0]):
        yield from (replace(s, uses_previous=True) for s in _claims(utterance, [implied], ""))
    if utterance.session_kind == "channel":
        notes, waiting = _notes(utterance, waiting)
        yield from notes
    opens_with_pronoun = waiting and GRAMMAR["third_person"].find(waiting[0])
    yield from _claims(
        utterance, waiting, replies.said_before(utterance) if opens_with_pronoun else ""
    )


def _claims(utterance: Utterance, sentences: list[str], previous_turn: str) -> Iterator[Statement]:
    """One statement for each clause that is worth keeping."""
    earlier, is_borrowed = previous_turn, True
    for clause in _clauses(sentences):
        text = resolved(clause, earlier)
        earlier, is_borrowed = text, is_borrowed and text != clause
        if might_matter(text) and (statement := _judged(utterance, text)):
            yield _dated(utterance, replace(statement, uses_previous=is_borrowed))


def _clauses(sentences: list[str]) -> Iterator[str]:
    for sentence in filter(None, map(trimmed, sentences)):
        is_promising = might_matter(sentence)
        yield from filter(None, map(as_sentence, clauses.split(sentence))) if is_promising else [""]


def _notes(utterance: Utterance, sentences: list[str]) -> tuple[list[Statement], list[str]]:
    """The notes, each a whole sentence with those that carry it on, and the sentences left over."""
    notes: list[Statement] = []
    left, is_open = [], False
    for sentence in sentences:
        text = as_sentence(sentence)
        if is_open and _carries_on(text) and len(notes[-1].text) < LONGEST_NOTE:
            notes[-1] = replace(notes[-1], text=f"{notes[-1].text} {text}")
            continue
        found = _judged(utterance, text) if " " in text else None
        if is_open := found is not None and found.kind == "note":
            notes += [found] if found else []
        else:
            left.append(sentence)
    return [_dated(utterance, note) for note in notes], left


def _carries_on(sentence: str) -> bool:
    return bool(GRAMMAR["continuations"].opening(sentence)) and not sentence.endswith("?")


def _judged(utterance: Utterance, text: str) -> Statement | None:
    kinds = possible_kinds(parse_grammar(text), utterance.session_kind)
    if not kinds:
        return None
    scores = classify(text)
    worth = sum(scores.of(kind) for kind in kinds)
    credit = CREDIT_PER_REACTION * min(utterance.reactions, MAX_REACTIONS)
    if worth + credit < THRESHOLD:
        return None
    kind = scores.best(kinds)
    statement = described(text, kind, scores.fact_type if kind == "fact" else "", utterance.at)
    importance = round(min(1, statement.importance + credit), 2)
    return replace(statement, importance=importance, confidence=round(0.4 + 0.4 * worth, 2))


def _dated(utterance: Utterance, statement: Statement) -> Statement:
    text = statement.text
    if statement.due_at:
        text = with_delay_resolved(text, statement.due_at)
    return replace(statement, text=with_dates(text, utterance.at.date(), statement.kind))
