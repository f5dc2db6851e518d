"""Read the English sentences of one message, in order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from core.language import respell
from memory.capture.dates import with_dates, with_delay_resolved
from memory.capture.local import clauses, replies
from memory.capture.local.prefilter import might_matter
from memory.capture.local.pronouns import opens_with_news, resolved
from memory.capture.local.trimming import as_sentence, trimmed
from memory.capture.local.worth import judged
from memory.capture.statements import Statement, Utterance
from memory.capture.words import GRAMMAR

LONGEST_NOTE = 600
MAX_CLAUSES = 80


def read(utterance: Utterance, sentences: list[str]) -> list[Statement]:
    sentences = [respell(sentence) for sentence in sentences]
    implied = replies.implied(utterance, sentences[0])
    found = [replace(claim, uses_turns=frozenset([-1])) for claim in _claims(utterance, [implied])]
    if utterance.session_kind == "channel":
        notes, sentences = _notes(utterance, sentences)
        found += notes
    needs_previous = sentences and (
        GRAMMAR["third_person"].find(sentences[0]) or opens_with_news(sentences[0])
    )
    found += _claims(utterance, sentences, replies.said_before(utterance) if needs_previous else "")
    return [_dated(utterance, statement) for statement in found]


def _claims(utterance: Utterance, sentences: list[str], earlier: str = "") -> Iterator[Statement]:
    """One statement for each clause that is worth keeping."""
    uses_previous = True
    for clause in islice(_clauses(sentences), MAX_CLAUSES):
        text = resolved(clause, earlier)
        earlier, uses_previous = text, uses_previous and text != clause
        if might_matter(text) and (statement := judged(utterance, text)):
            yield replace(statement, uses_turns=frozenset([-1] if uses_previous else []))


def _clauses(sentences: list[str]) -> Iterator[str]:
    for sentence in filter(None, map(trimmed, sentences)):
        if might_matter(sentence):
            yield from filter(None, map(as_sentence, clauses.split(sentence)))
        else:
            yield ""  # No pronoun may reach back over a sentence that was not read.


def _notes(utterance: Utterance, sentences: list[str]) -> tuple[list[Statement], list[str]]:
    """The notes, each a whole sentence with those that carry it on, and the sentences left over."""
    notes: list[Statement] = []
    left: list[str] = []
    follows_note = False
    for sentence in sentences:
        text = as_sentence(sentence)
        if follows_note and _carries_on(text) and len(notes[-1].text) < LONGEST_NOTE:
            notes[-1] = replace(notes[-1], text=f"{notes[-1].text} {text}")
        elif " " in text and (note := judged(utterance, text)) and note.kind == "note":
            notes.append(note)
            follows_note = True
        else:
            left.append(sentence)
            follows_note = False
    return notes, left


def _carries_on(sentence: str) -> bool:
    return bool(GRAMMAR["continuations"].opening(sentence)) and not sentence.endswith("?")


def _dated(utterance: Utterance, statement: Statement) -> Statement:
    text = statement.text
    if statement.due_at:
        text = with_delay_resolved(text, statement.due_at)
    return replace(statement, text=with_dates(text, utterance.at.date(), statement.kind))
