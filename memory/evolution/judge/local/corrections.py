"""Writes a correction into the text that it corrects."""

from itertools import pairwise

from ..lexicon import NOUNS, REPLIES, Terms, kinds_of
from ..reading import Amount, Reading
from ..reading.words import Span
from .pairs import clashing

UNINFORMATIVE = NOUNS["unit"].union(REPLIES["pointing"])


def corrected(memo: Reading, reply: Reading, *, announced: bool) -> str:
    """The memo with the reply's value in place of its own, or "" if the reply gives none."""
    if announced and (text := _with_code_of(reply, memo)):
        return text
    facts = [fact for fact in reply.facts if not fact.denied and not fact.intended]
    restates_amount = reply.terms == {"it"}
    cued = announced or restates_amount or any(fact.changed for fact in facts)
    if not facts or not cued or "addition" in reply.markers:
        return ""
    fresh = frozenset().union(*(fact.terms for fact in facts)) - memo.terms - UNINFORMATIVE
    dropped = frozenset().union(*(fact.dropped for fact in facts))
    if clashing(memo.measures, reply.measures):
        # Any new word may be a new subject: "lunch is at one now".
        return "" if fresh else with_amounts_of(reply, memo, dropped)
    old = dropped & memo.terms or _rival_of(fresh, reply, memo)
    new = fresh & reply.names or fresh
    before, after = _run(memo, old), _run(reply, new)
    if before and after and fresh == new:
        return _splice(memo.text, _with_version(memo, before), reply.text[slice(*after)])
    return ""


def with_amounts_of(source: Reading, target: Reading, dropped: Terms = frozenset()) -> str:
    """The target with the source's amounts, or "" if it is unclear which would replace which."""
    edits = []
    for measure in clashing(target.measures, source.measures):
        old = [amount for amount in target.amounts if amount.measure == measure]
        new = [amount for amount in source.amounts if amount.measure == measure]
        if len(old) > len(new) and dropped:
            old = [amount for amount in old if amount.value in dropped]
        before, after = _extent(target, old), _extent(source, new)
        if not before or not after:
            return ""
        edits.append((before, source.text[slice(*after)]))
    text = target.text
    for span, value in sorted(edits, reverse=True):
        text = _splice(text, span, value)
    return text


def _with_code_of(reply: Reading, memo: Reading) -> str:
    """Puts the reply's new `command` in place of the one that it quotes, or the only one."""
    wrong, right = memo.code & reply.code or memo.code, reply.code - memo.code
    return memo.text.replace(min(wrong), min(right)) if len(wrong) == len(right) == 1 else ""


def _with_version(reading: Reading, span: Span) -> Span:
    """The number in "PostgreSQL 17" goes with the name."""
    numbers = (amount.span for amount in reading.amounts if amount.measure == "number")
    return span[0], next((end for start, end in numbers if start == span[1] + 1), span[1])


def _rival_of(fresh: Terms, reply: Reading, memo: Reading) -> Terms:
    """The memo's value of the same kind as the reply's, or else its only name."""
    others = memo.terms - reply.terms
    if kinds := kinds_of(fresh):
        return frozenset(term for term in others if kinds_of(frozenset({term})) & kinds)
    return memo.names & others if fresh & reply.names else frozenset()


def _extent(reading: Reading, amounts: list[Amount]) -> Span | None:
    return _joined(reading.text, [amount.span for amount in amounts])


def _run(reading: Reading, terms: Terms) -> Span | None:
    return _joined(reading.text, [reading.spans[term] for term in terms & reading.spans.keys()])


def _joined(text: str, spans: list[Span]) -> Span | None:
    """One span over all of these, if no other word stands between them."""
    spans = sorted(spans)
    gaps = (text[end:start].strip(" -.") for (_, end), (start, _) in pairwise(spans))
    return (spans[0][0], spans[-1][1]) if spans and set(gaps) <= {"", "of"} else None


def _splice(text: str, span: Span, value: str) -> str:
    return text[: span[0]] + value + text[span[1] :]
