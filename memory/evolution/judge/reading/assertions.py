"""Works out what each clause asserts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..lexicon import AILMENTS, KINDS, NEGATIVES, PASSING, VERBS, Terms, stem
from .attributes import read_attributes
from .clauses import ASIDE, DROPPED, OBJECT, SUBJECT, VERB, Clause, Placed
from .facts import Fact
from .words import Part, Word

CHANGING = VERBS["ending"] | VERBS["replacing"]
AUXILIARY = CHANGING | VERBS["beginning"] | VERBS["reporting"]
SPEAKERS = frozenset({"i", "we", "you", "there"})


def read_facts(clauses: list[Clause]) -> tuple[Fact, ...]:
    facts: list[Fact] = []
    for clause in clauses:
        fact = _fact(clause)
        if not fact.subject:
            subject = _implied_subject(clause, facts)
            slots = {**dict.fromkeys(subject, SUBJECT), **fact.slots}
            fact = replace(fact, subject=subject, slots=slots)
        if fact.terms or fact.amounts or fact.verbs:
            facts.append(fact)
    return tuple(facts)


def measures_of(words: list[Word]) -> dict[str, Terms]:
    return {
        measure: _terms(word for word in words if word.measure == measure)
        for measure in {word.measure for word in words if word.measure}
    }


def _implied_subject(clause: Clause, before: list[Fact]) -> Terms:
    """The speaker is the empty subject. "She" is the last subject named, or else a stranger."""
    previous = before[-1].subject if before else frozenset()
    if clause.subject is None:
        return previous
    if clause.subject.lower_ in SPEAKERS or clause.subject.tag_ != "PRP":
        return frozenset()
    return previous or frozenset({clause.subject.lower_})


def _fact(clause: Clause) -> Fact:
    spoken = [word.term for word, slot in clause.words if _is_verb(word, slot)]
    verbs = [NEGATIVES.get(verb, verb) for verb in spoken]
    placed = _reslotted(clause, frozenset(verbs))
    kept = [(word, slot) for word, slot in placed if slot not in {DROPPED, ASIDE}]
    content = [(word, slot) for word, slot in kept if word.part is Part.CONTENT]
    slots = {NEGATIVES.get(word.term, word.term): slot for word, slot in content}
    slots = {term: slots[term] for term in slots if term and term not in AUXILIARY & set(verbs)}
    markers = _terms(word for word, _ in kept if word.part is Part.MARKER)
    return Fact(
        subject=frozenset(term for term, slot in slots.items() if slot == SUBJECT),
        predicate=next((verb for verb in reversed(verbs) if verb in slots), ""),
        verbs=frozenset(verbs),
        slots=slots,
        names=_terms(word for word, _ in content if word.is_name),
        listed=_listed(kept) - set(verbs),
        amounts=measures_of([word for word, _ in kept]),
        attributes=read_attributes(content),
        dropped=_terms(word for word, slot in placed if slot == DROPPED and word.is_value),
        markers=markers.union(_moods(clause, verbs)),
        denied=_is_denied(markers, spoken),
        past=_is_past(clause),
        accomplished=clause.verbs[0].tag_ == "VBN"
        or (_is_past(clause) and clause.verbs[0].tag_ != "VBG"),
        passive=any(child.dep_ == "auxpass" for child in clause.verbs[-1].lefts),
        copular=clause.verbs[-1].lemma_ == "be",
    )


def _terms(words: Iterable[Word]) -> Terms:
    return frozenset(word.term for word in words)


def _listed(words: Placed) -> Terms:
    """The terms of each slot that has an "and" or an "or" in it."""
    slots = {slot for word, slot in words if word.head.pos_ == "CCONJ"}
    return _terms(word for word, slot in words if slot in slots and word.part is Part.CONTENT)


def _is_verb(word: Word, slot: str) -> bool:
    """Besides verbs proper: "allergic", "down to", and "decision" in "the decision is that"."""
    if word.part is not Part.CONTENT:
        return False
    if slot == SUBJECT:
        return word.term in VERBS["reporting"] and word.head.dep_ == "nsubj"
    if word.term in VERBS["deciding"] and word.head.is_sent_start:
        return True
    phrasal = len(word.tokens) > 1 and word.term in CHANGING
    state = word.head.dep_ == "acomp" and word.term in VERBS["many"]
    return slot == VERB or phrasal or state or word.term in NEGATIVES


def _is_denied(markers: Terms, verbs: list[str]) -> bool:
    """Two denials cancel out: "I never stopped running"."""
    ends = "ended" in markers or not VERBS["ending"].isdisjoint(verbs)
    return sum(["negation" in markers, ends, any(verb in NEGATIVES for verb in verbs)]) % 2 == 1


def _reslotted(clause: Clause, verbs: Terms) -> Placed:
    moves = dict(_moves(clause, verbs))
    return [
        (word, slot if word.part is Part.MARKER else moves.get(slot, slot))
        for word, slot in clause.words
    ]


def _moves(clause: Clause, verbs: Terms) -> Iterator[tuple[str, str]]:
    """Where a verb of change keeps the old value: "switch from X", "replace X with"."""
    if verbs & VERBS["replacing"]:
        yield "from", DROPPED
    if verbs & VERBS["exchanging"] and any(slot in {"with", "for"} for _, slot in clause.words):
        yield OBJECT, DROPPED
    subject = _terms(word for word, slot in clause.words if slot == SUBJECT)
    transitive = any(child.dep_ == "dobj" for child in clause.verbs[-1].rights)
    # In "my doctor raised my dose" it is not the doctor who changed.
    if verbs & CHANGING and transitive and subject & KINDS[stem("occupation")]:
        yield SUBJECT, ASIDE


def _is_past(clause: Clause) -> bool:
    head = clause.verbs[0]
    finite = next((child for child in head.lefts if child.dep_ in {"aux", "auxpass"}), head)
    return finite.tag_ == "VBD"


def _has_passed(clause: Clause) -> bool:
    """As in "my cough went away", but not "my cough is almost gone"."""
    if not any(w.term in AILMENTS["names"] for w, slot in clause.words if slot == SUBJECT):
        return False
    told = [w for w, slot in clause.words if slot not in {SUBJECT, ASIDE} and not w.measure]
    said = [
        token.lower_
        for word in told
        if word.part is not Part.MARKER
        for token in word.tokens
        if not (token.is_punct or token.lemma_ in {"be", "have", "on", "in"})
    ]
    return " ".join(said) in PASSING


def _moods(clause: Clause, verbs: list[str]) -> Iterator[str]:
    head = clause.verbs[0]
    if head.sent.text.rstrip().endswith("?"):
        yield "question"
    if _has_passed(clause):
        yield "passed"
    helpers = {child.lemma_ for child in head.lefts if child.dep_ == "aux"}
    going_to = head.lemma_ == "go" and len(clause.verbs) > 1
    under_way = head.tag_ == "VBG" and helpers == {"be"} and (going_to or "move" in verbs)
    # One person's "I will move" is a plan, while a team's "we will use" is a decision.
    personal = clause.subject is not None and clause.subject.lower_ == "i"
    if personal and ("will" in helpers or under_way):
        yield "tentative"
