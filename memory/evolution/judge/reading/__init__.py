"""Reads English text into facts: subject, predicate, values, amounts, negation, tense and cues."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from memory.language import parse, respell

from ..lexicon import KINDS, NEGATIVES, VERBS, Terms
from .attributes import Placed, read_attributes
from .clauses import ASIDE, DROPPED, OBJECT, SUBJECT, VERB, Clause, read_clauses
from .facts import Fact
from .words import Part, Word

AUXILIARY = VERBS["ending"] | VERBS["replacing"] | VERBS["beginning"] | VERBS["reporting"]
SPEAKERS = frozenset({"i", "we", "you", "there"})
MAX_FACTS = 12


@dataclass(frozen=True)
class Amount:
    measure: str
    value: str
    span: tuple[int, int]


@dataclass(frozen=True)
class Reading:
    text: str
    facts: tuple[Fact, ...]
    # The words that carry meaning, in order.
    wording: tuple[str, ...]
    amounts: tuple[Amount, ...]
    spans: dict[str, tuple[int, int]]

    @property
    def terms(self) -> Terms:
        return frozenset().union(*(fact.terms for fact in self.facts))

    @property
    def names(self) -> Terms:
        return frozenset().union(*(fact.names for fact in self.facts))

    @property
    def markers(self) -> Terms:
        return frozenset().union(*(fact.markers for fact in self.facts))

    @property
    def measures(self) -> dict[str, Terms]:
        return {
            measure: frozenset(a.value for a in self.amounts if a.measure == measure)
            for measure in {amount.measure for amount in self.amounts}
        }


@lru_cache(maxsize=1024)
def read(text: str) -> Reading:
    text = respell(text)
    clauses = list(read_clauses(parse(text)))
    placed = sorted((pair for c in clauses for pair in c.words), key=lambda pair: pair[0].span)
    words = [word for word, _ in placed]
    return Reading(
        text=text,
        facts=_facts(clauses[:MAX_FACTS]),
        wording=tuple(word.term for word in words if _carries_meaning(word)),
        amounts=tuple(
            Amount(word.measure, word.term, word.span)
            for word, slot in placed
            if word.measure and slot != DROPPED
        ),
        spans={word.term: word.span for word in words if word.part is Part.CONTENT},
    )


def _carries_meaning(word: Word) -> bool:
    if word.part is Part.GRAMMAR:
        return word.head.pos_ not in {"PUNCT", "SPACE"} and word.term not in {"a", "an", "the"}
    return word.part is not Part.MARKER or word.term not in {"filler", "change"}


def _facts(clauses: list[Clause]) -> tuple[Fact, ...]:
    facts: list[Fact] = []
    for clause in clauses:
        fact = _fact(clause)
        speaks = clause.subject is not None and clause.subject.lower_ in SPEAKERS
        if not fact.subject and not speaks:
            fact = _with_subject(fact, _antecedent(clause, facts))
        if fact.terms or fact.amounts:
            facts.append(fact)
    return tuple(facts)


def _antecedent(clause: Clause, before: list[Fact]) -> Terms:
    if before and (before[-1].subject or clause.subject is None):
        return before[-1].subject
    pronoun = clause.subject is not None and clause.subject.tag_ == "PRP"
    return frozenset({clause.subject.lower_} if pronoun and clause.subject else ())


def _with_subject(fact: Fact, subject: Terms) -> Fact:
    return replace(fact, subject=subject, slots={**dict.fromkeys(subject, SUBJECT), **fact.slots})


def _fact(clause: Clause) -> Fact:
    verbs = [word.term for word, slot in clause.words if slot == VERB and word.part is Part.CONTENT]
    words = _reslotted(clause, frozenset(verbs))
    kept = [(word, slot) for word, slot in words if slot not in {DROPPED, ASIDE}]
    content = [(word, slot) for word, slot in kept if word.part is Part.CONTENT]
    slots = {
        NEGATIVES.get(word.term, word.term): slot
        for word, slot in content
        if not (word.term in AUXILIARY and slot == VERB) and word.term not in {"decis"}
    }
    slots.pop("", None)
    verbs += [word.term for word, _ in content if _is_state_of_change(word)]
    markers = frozenset(word.term for word, _ in kept if word.part is Part.MARKER)
    ends = "ended" in markers or bool(VERBS["ending"].intersection(verbs))
    denials = ["negation" in markers, ends, any(verb in NEGATIVES for verb in verbs)]
    verbs = [NEGATIVES.get(verb, verb) for verb in verbs]
    return Fact(
        subject=frozenset(term for term, slot in slots.items() if slot == SUBJECT),
        predicate=next((verb for verb in reversed(verbs) if verb in slots), ""),
        verbs=frozenset(verbs),
        slots=slots,
        names=frozenset(word.term for word, _ in content if word.is_name),
        listed=frozenset(word.term for word, _ in content if word.head.conjuncts) - set(verbs),
        amounts=_amounts(kept),
        attributes=read_attributes(content),
        dropped=frozenset(
            word.term
            for word, slot in words
            if slot == DROPPED and word.part in {Part.CONTENT, Part.AMOUNT}
        ),
        markers=markers
        | _planned(clause, frozenset(verbs))
        | ({"question"} if clause.verbs[0].sent.text.rstrip().endswith("?") else set()),
        denied=sum(denials) % 2 == 1,
        past=_is_past(clause),
        accomplished=_is_past(clause) or clause.verbs[0].tag_ == "VBN",
        copular=clause.verbs[-1].lemma_ == "be",
    )


def _is_state_of_change(word: Word) -> bool:
    return word.head.dep_ == "acomp" and word.term in VERBS["many"] | VERBS["ending"]


def _reslotted(clause: Clause, verbs: Terms) -> Placed:
    """A verb of change moves its parts about: the old value follows "from", the new one "to"."""
    if not verbs & (VERBS["replacing"] | VERBS["ending"]):
        return clause.words
    slots = {slot for _, slot in clause.words}
    moves = {}
    if "from" in slots and verbs & VERBS["replacing"]:
        moves["from"] = DROPPED
    elif verbs & VERBS["exchanging"] and slots & {"with", "for"}:
        moves[OBJECT] = DROPPED
    subject = {word.term for word, slot in clause.words if slot == SUBJECT}
    # In "my doctor raised my dose" it is not the doctor who changed.
    if subject & KINDS["occup"] and any(child.dep_ == "dobj" for child in clause.verbs[-1].rights):
        moves[SUBJECT] = ASIDE
    return [
        (word, slot if word.part is Part.MARKER else moves.get(slot, slot))
        for word, slot in clause.words
    ]


def _amounts(words: Placed) -> dict[str, Terms]:
    return {
        measure: frozenset(word.term for word, _ in words if word.measure == measure)
        for measure in {word.measure for word, _ in words if word.measure}
    }


def _is_past(clause: Clause) -> bool:
    head = clause.verbs[0]
    finite = next((child for child in head.lefts if child.dep_ in {"aux", "auxpass"}), head)
    return finite.tag_ == "VBD"


def _planned(clause: Clause, verbs: Terms) -> Terms:
    """ "I will move" and "I am moving" are plans. A team's "we will use" is a decision."""
    head = clause.verbs[0]
    helpers = {child.lemma_ for child in head.lefts if child.dep_ == "aux"}
    under_way = head.tag_ == "VBG" and helpers == {"be"}
    ahead = "will" in helpers or (
        under_way and ("move" in verbs or (head.lemma_ == "go" and len(clause.verbs) > 1))
    )
    personal = clause.subject is not None and clause.subject.lower_ == "i"
    return frozenset({"tentative"} if ahead and personal else ())
