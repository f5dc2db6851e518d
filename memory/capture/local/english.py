"""Read the English sentences of one message, in order."""

from collections.abc import Iterator
from dataclasses import replace

from memory.capture.attributes import described
from memory.capture.dates import with_dates, with_delay_resolved
from memory.capture.local import clauses, replies
from memory.capture.local.classifier import classify
from memory.capture.local.grammar import possible_kinds
from memory.capture.local.references import resolved
from memory.capture.local.trimming import as_sentence, trimmed
from memory.capture.statements import Statement, Utterance
from memory.capture.words import GRAMMAR
from memory.language import parse, respell

THRESHOLD = 0.5
CREDIT_PER_REACTION = 0.05
MAX_REACTIONS = 4
LONGEST_NOTE = 600


def read(utterance: Utterance, sentences: list[str]) -> Iterator[Statement]:
    sentences = [respell(sentence) for sentence in sentences]
    if implied := replies.implied(utterance, sentences[0]):
        yield from (replace(s, uses_previous=True) for s in _read(utterance, [implied]))
    yield from _read(utterance, sentences)


def _read(utterance: Utterance, sentences: list[str]) -> Iterator[Statement]:
    earlier = ""
    waiting = list(sentences)
    while waiting:
        sentence = waiting.pop(0)
        if utterance.session_kind == "channel" and (note := _note(utterance, sentence, waiting)):
            yield note
            continue
        for clause in filter(None, map(as_sentence, clauses.split(trimmed(sentence)))):
            text = resolved(clause, earlier)
            earlier = text
            if statement := _judged(utterance, text):
                yield _dated(utterance, statement)


def _note(utterance: Utterance, sentence: str, following: list[str]) -> Statement | None:
    """A note keeps its sentence whole, and takes from `following` those that carry it on."""
    note = _judged(utterance, as_sentence(sentence))
    if note is None or note.kind != "note":
        return None
    text = note.text
    while following and _carries_on(following[0]) and len(text) < LONGEST_NOTE:
        text += " " + as_sentence(following.pop(0))
    return _dated(utterance, replace(note, text=text))


def _carries_on(sentence: str) -> bool:
    return bool(GRAMMAR["continuations"].opening(sentence)) and not sentence.endswith("?")


def _judged(utterance: Utterance, text: str) -> Statement | None:
    kinds = possible_kinds(parse(text), utterance.session_kind)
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
