"""Decides whether two statements say one thing. Structure can refuse; the model must agree."""

from memory.inference import infer

from ..reading import Reading
from ..verdicts import Judgement, Verdict
from .pairs import FactPair, clashing, names_differ

ENTAILS = 0.8
CONTRADICTS = 0.5
MIN_COSINE = 0.6
SYNONYM_COSINE = 0.85


def same_wording(statement: Reading, memo: Reading) -> Judgement | None:
    if statement.wording != memo.wording or not _agree(statement, memo):
        return None
    if [fact.past for fact in statement.facts] != [fact.past for fact in memo.facts]:
        return None
    return Judgement(Verdict.IDENTICAL, 0.95, "The wording differs only by synonyms.")


def same_meaning(statement: Reading, memo: Reading, cosine: float) -> Judgement | None:
    if cosine < (SYNONYM_COSINE if _swaps_one_value(statement, memo) else MIN_COSINE):
        return None
    if not _agree(statement, memo):
        return None
    forward = infer(statement.text, memo.text)
    if forward.contradiction > CONTRADICTS:
        return None
    says_all, says_part = forward.entailment >= ENTAILS, _within(statement, memo)
    if not says_all and not says_part:
        return None
    backward = infer(memo.text, statement.text)
    if says_all and backward.entailment >= ENTAILS:
        return Judgement(Verdict.IDENTICAL, 0.9, "Each statement follows from the other.")
    if says_all and backward.contradiction < CONTRADICTS and _within(memo, statement):
        return _elaborates(statement, memo)
    if says_part and backward.entailment >= ENTAILS:
        return Judgement(Verdict.SAME_TOPIC, 0.75, "It repeats part of the memo.")
    return None


def _elaborates(statement: Reading, memo: Reading) -> Judgement:
    adds = statement.terms - memo.terms or len(statement.amounts) > len(memo.amounts)
    revised = statement.text if adds else ""
    return Judgement(Verdict.SAME_TOPIC, 0.8, "It says the same, or more.", revised_text=revised)


def _agree(one: Reading, other: Reading) -> bool:
    """Whether nothing that the model tends to overlook tells the two apart."""
    if not one.facts or not other.facts or clashing(one.measures, other.measures):
        return False
    if names_differ(one, other) or (one.code - other.code and other.code - one.code):
        return False
    first, second = one.facts[0], other.facts[0]
    if first.owners - second.covered and second.owners - first.covered:
        return False
    return one.terms != other.terms or _denials(one) == _denials(other)


def _swaps_one_value(one: Reading, other: Reading) -> bool:
    """The model takes two rare words, such as two drugs, for one. The embedder must then agree."""
    if len(one.wording) != len(other.wording):
        return False
    swaps = [(a, b) for a, b in zip(one.wording, other.wording, strict=True) if a != b]
    return len(swaps) == 1 and any(swaps[0][0] in fact.values for fact in one.facts)


def _denials(reading: Reading) -> int:
    return sum(fact.denied for fact in reading.facts)


def _within(general: Reading, specific: Reading) -> bool:
    """Whether the general statement is the specific one with detail left out."""
    pair = FactPair(general.facts[0], specific.facts[0])
    same_mood = (pair.old.intended, pair.old.is_event) == (pair.new.intended, pair.new.is_event)
    cues = general.markers ^ specific.markers
    denies_more = "negation" in cues and general.terms <= specific.terms
    if "addition" in cues or denies_more or not same_mood or not pair.same_matter:
        return False
    reworded = general.terms.difference(*(fact.covered for fact in specific.facts))
    extra = specific.terms - general.terms
    if reworded:
        return len(reworded) == 1 and len(extra) <= 2
    narrowed = bool(extra) and extra <= specific.narrowing
    return not narrowed and (len(extra) <= 2 or pair.same_predicate)
