"""Decides whether two statements say one thing. Structure can refuse; the model must agree."""

from ..nli import infer
from ..reading import Reading
from ..verdicts import Judgement, Verdict
from .pairs import Pair, clashing

ENTAILS = 0.8
MIN_COSINE = 0.5


def same_wording(statement: Reading, memo: Reading) -> Judgement | None:
    if statement.wording and statement.wording == memo.wording and _agree(statement, memo):
        return Judgement(Verdict.IDENTICAL, 0.95, "The wording differs only by synonyms.")
    return None


def same_meaning(statement: Reading, memo: Reading, cosine: float) -> Judgement | None:
    if cosine < MIN_COSINE or not _agree(statement, memo):
        return None
    forward = infer(statement.text, memo.text)
    if forward.contradiction > 0.5:
        return None
    backward = infer(memo.text, statement.text)
    if min(forward.entailment, backward.entailment) >= ENTAILS:
        return Judgement(Verdict.IDENTICAL, 0.9, "Each statement follows from the other.")
    if forward.entailment >= ENTAILS and backward.contradiction < 0.5 and _within(memo, statement):
        adds = statement.terms - memo.terms or len(statement.amounts) > len(memo.amounts)
        revised = statement.text if adds else ""
        return Judgement(
            Verdict.SAME_TOPIC, 0.8, "It says the same, or more.", revised_text=revised
        )
    if backward.entailment >= ENTAILS and _within(statement, memo):
        return Judgement(Verdict.SAME_TOPIC, 0.75, "It repeats part of the memo.")
    return None


def _agree(one: Reading, other: Reading) -> bool:
    """Whether nothing that the model tends to overlook tells the two apart."""
    if clashing(one.measures, other.measures):
        return False
    if one.names - other.terms and other.names - one.terms:
        return False
    if not one.facts or not other.facts:
        return False
    pair = Pair(one.facts[0], other.facts[0])
    if (
        pair.old.owners
        and pair.new.owners
        and not pair.old.owners & pair.new.covered
        and not pair.new.owners & pair.old.covered
    ):
        return False
    if pair.old.denied != pair.new.denied and one.terms == other.terms:
        return False
    return True


def _within(general: Reading, specific: Reading) -> bool:
    """Whether the general statement is the specific one with detail left out."""
    pair = Pair(general.facts[0], specific.facts[0])
    if "addition" in general.markers ^ specific.markers or pair.old.intended != pair.new.intended:
        return False
    return (
        pair.same_matter
        and pair.old.is_event == pair.new.is_event
        and len(general.terms - specific.terms) <= 1
    )
