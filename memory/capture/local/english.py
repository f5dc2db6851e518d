"""Read the English sentences of one message, in order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from core.language import respell
from memory.capture.dates import with_dates, with_delay_resolved
from memory.capture.local import asides, clauses, replies
from memory.capture.local.answers import answered
from memory.capture.local.classifier import CLAUSES
from memory.capture.local.prefilter import any_part_might_matter, might_matter
from memory.capture.local.pronouns import resolved
from memory.capture.local.trimming import as_sentence, punctuated, trimmed
from memory.capture.local.worth import SMALL_TALK, ScoredClause, judged
from memory.capture.statements import Statement, Utterance
from memory.capture.words import CUES, GRAMMAR

LONGEST_NOTE = 600
MAX_CLAUSES = 80
SURE = 0.6


def read(utterance: Utterance, sentences: list[str]) -> list[Statement]:
    sentences = [respell(sentence) for sentence in sentences]
    opening = sentences[0]
    notes: list[Statement] = []
    if utterance.session_kind == "channel":
        notes, sentences = _notes(utterance, sentences)
    said = list(islice(_clauses(utterance, sentences), MAX_CLAUSES))
    meant = _not_taken_back(said)
    found = [*notes, *_claims(utterance, meant)]
    if meant == said and not notes:
        found = _with_reply(utterance, opening, found)
    found += asides.given_away(utterance, meant, found)
    return [_dated(utterance, statement) for statement in found]


def _clauses(utterance: Utterance, sentences: list[str]) -> Iterator[ScoredClause]:
    before: list[str] = []
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=False):
        asked = bool(CUES["keeping"].find(sentence) or CUES["keeping_that"].find(following))
        if not (bare := trimmed(sentence)):
            continue
        if not asked and not any_part_might_matter(bare):
            before.append(punctuated(bare))
            yield ScoredClause(before[-1], SMALL_TALK)
            continue
        for text in filter(None, map(as_sentence, clauses.split(bare))):
            if asked or might_matter(text):
                text, turns = resolved(text, before, utterance)
                yield ScoredClause(text, CLAUSES.score(text), turns, asked)
            else:
                yield ScoredClause(text, SMALL_TALK)
            before.append(text)


def _not_taken_back(said: list[ScoredClause]) -> list[ScoredClause]:
    """A request to forget, or a "that's wrong", must not leave a new memo of what it is about."""
    requests = [n for n, clause in enumerate(said) if clause.scores.of("forgetting") >= SURE]
    said = said[requests[-1] + 1 :] if requests else said
    if any(clause.scores.of("denial") >= SURE for clause in said):
        return [clause for clause in said if not CUES["negation"].find(clause.text)]
    return said


def _claims(utterance: Utterance, said: list[ScoredClause]) -> list[Statement]:
    """One statement for each clause that is worth keeping."""
    return [claim for clause in said if (claim := judged(utterance, clause))]


def _with_reply(utterance: Utterance, opening: str, claims: list[Statement]) -> list[Statement]:
    """Add what the message's first words say together with the turn before."""
    if utterance.previous is None:
        return claims
    if answer := answered(utterance, opening, claims):
        whole = answer.text.casefold()
        return [answer, *(c for c in claims if c.text[:-1].casefold() not in whole)]
    implied = _clauses(replace(utterance, earlier=()), [replies.implied(utterance, opening)])
    leaning = (replace(c, uses_turns=frozenset({-1})) for c in _claims(utterance, list(implied)))
    return [*leaning, *claims]


def _notes(utterance: Utterance, sentences: list[str]) -> tuple[list[Statement], list[str]]:
    """The notes, each a whole sentence with those that carry it on, and the sentences left over."""
    notes: list[Statement] = []
    left: list[str] = []
    follows_note = False
    for sentence in sentences:
        text = as_sentence(sentence)
        if follows_note and _carries_on(text) and len(notes[-1].text) < LONGEST_NOTE:
            notes[-1] = replace(notes[-1], text=f"{notes[-1].text} {text}")
        elif note := _note(utterance, text):
            notes.append(note)
            follows_note = True
        else:
            left.append(sentence)
            follows_note = False
    return notes, left


def _note(utterance: Utterance, text: str) -> Statement | None:
    found = judged(utterance, ScoredClause(text, CLAUSES.score(text))) if " " in text else None
    return found if found and found.kind == "note" else None


def _carries_on(sentence: str) -> bool:
    return bool(GRAMMAR["continuations"].opening(sentence)) and not sentence.endswith("?")


def _dated(utterance: Utterance, statement: Statement) -> Statement:
    text = statement.text
    if statement.due_at:
        text = with_delay_resolved(text, statement.due_at)
    return replace(statement, text=with_dates(text, utterance.at.date(), statement.kind))
