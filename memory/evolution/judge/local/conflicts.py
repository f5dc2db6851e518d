"""Decides by rule whether a later statement puts an end to an earlier one."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..lexicon import NOUNS, VERBS
from ..reading import Fact, Reading
from ..verdicts import Judgement, Verdict
from . import denials, replacements
from .pairs import FactPair

Rule = Callable[[FactPair], str | None]


class Rules(NamedTuple):
    confidence: float
    always: tuple[Rule, ...]
    # "Not in Berlin" and "not in Paris" hold together, so these need two affirmations.
    if_affirmed: tuple[Rule, ...]


STRUCTURAL = Rules(
    confidence=0.9,
    always=(denials.denied, denials.dropped, denials.recovered, denials.reversed_preference),
    if_affirmed=(replacements.new_amount,),
)
# These see two different words, which may yet be two names for one thing.
LEXICAL = Rules(
    confidence=0.8,
    always=(),
    if_affirmed=(
        denials.opposed,
        denials.ruled_out,
        replacements.new_attribute_value,
        replacements.new_definition,
        replacements.new_choice,
        replacements.new_holder,
    ),
)


def conflict(old: Reading, new: Reading, rules: Rules) -> Judgement | None:
    found = list(_conflicts(old, new, rules))
    if not found:
        return None
    return verdict_on(old, [pair for pair, _ in found], found[0][1], rules.confidence)


def verdict_on(old: Reading, pairs: list[FactPair], reason: str, confidence: float) -> Judgement:
    """Superseding "allergic to nuts and penicillin" over one of the two would lose the other."""
    if any(map(_splits_list, pairs)) or _has_other_facts(old, pairs):
        return Judgement(Verdict.UNSURE, 0.5, f"{reason} Part of the earlier one may still hold.")
    return Judgement(Verdict.CONTRADICTS, confidence, reason)


def could_end(old: Reading, new: Reading) -> bool:
    """The vetoes on a change that the model alone sees."""
    return any(
        pair.same_matter
        and not denials.is_only_a_feeling(pair.old, pair.new)
        and not (pair.old.copular and pair.old.subject & NOUNS["many"] and not pair.new.changed)
        for pair in rivals(old, new)
    )


def rivals(old: Reading, new: Reading) -> Iterator[FactPair]:
    """The pairs of facts that could conflict."""
    for before in old.facts:
        if not any(_restates(after, before) for after in new.facts) or len(new.facts) == 1:
            yield from (FactPair(before, after) for after in new.facts if _can_end(after, before))


def _can_end(new: Fact, old: Fact) -> bool:
    """No anecdote, question, exception, addition or wish ends a state."""
    if old.is_event or new.is_event or "question" in new.markers:
        return False
    # "My son quit" does not say what, and he is no less a son for it.
    if new.owners and new.terms == new.subject and new.does("departing"):
        return False
    cues = new.markers - old.markers
    if "temporary" in cues or ("today" in cues and not (new.ended or new.replaces)):
        return False
    if "addition" in cues and not new.denied:
        return False
    return old.intended == new.intended or (old.intended and (new.ended or new.replaces))


def _conflicts(old: Reading, new: Reading, rules: Rules) -> Iterator[tuple[FactPair, str]]:
    for pair in rivals(old, new):
        affirmed = not pair.old.denied and not pair.new.denied
        applicable = rules.always + (rules.if_affirmed if affirmed else ())
        if reason := next(filter(None, (rule(pair) for rule in applicable)), None):
            yield pair, reason


def _restates(new: Fact, old: Fact) -> bool:
    return (new.terms, new.amounts, new.denied) == (old.terms, old.amounts, old.denied)


def _splits_list(pair: FactPair) -> bool:
    listed, named = pair.old.listed - NOUNS["unit"], pair.new.covered | pair.new.dropped
    return bool(listed & named and listed - named)


def _has_other_facts(old: Reading, pairs: list[FactPair]) -> bool:
    said = frozenset().union(*(pair.old.terms | pair.new.covered for pair in pairs))
    others = (fact for fact in old.facts if all(fact is not pair.old for pair in pairs))
    return any(
        fact.terms - said - VERBS["attitude"] and not (fact.past or fact.ended) for fact in others
    )
