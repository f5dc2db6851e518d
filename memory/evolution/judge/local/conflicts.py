"""Decides whether a later statement puts an end to an earlier one."""

from collections.abc import Callable, Iterator, Sequence

from ..reading import Fact, Reading
from ..verdicts import Judgement, Verdict
from . import denials, replacements
from .pairs import Pair

Rule = Callable[[Pair], str | None]

# Structure alone settles these.
CERTAIN: Sequence[Rule] = (denials.denied, denials.dropped, denials.reversed_preference)
CERTAIN_IF_AFFIRMED: Sequence[Rule] = (replacements.new_amount,)
# These see two different words, which may yet be two names for one thing.
LIKELY: Sequence[Rule] = (denials.opposed, denials.ruled_out)
LIKELY_IF_AFFIRMED: Sequence[Rule] = (
    replacements.new_attribute_value,
    replacements.new_definition,
    replacements.announced_change,
    replacements.new_choice,
    replacements.new_holder,
)


def certain_conflict(old: Reading, new: Reading) -> Judgement | None:
    return _judge(old, list(_conflicts(old, new, CERTAIN, CERTAIN_IF_AFFIRMED)), 0.9)


def likely_conflict(old: Reading, new: Reading) -> Judgement | None:
    return _judge(old, list(_conflicts(old, new, LIKELY, LIKELY_IF_AFFIRMED)), 0.8)


def rivals(old: Reading, new: Reading) -> Iterator[Pair]:
    """The pairs of facts that could conflict: no anecdote, wish or exception ends a state."""
    for before in old.facts:
        for after in new.facts:
            if _can_end(after, before):
                yield Pair(before, after)


def _can_end(new: Fact, old: Fact) -> bool:
    if old.is_event or (new.is_event and "change" not in new.markers):
        return False
    if (new.markers - old.markers) & {"temporary", "addition"} and not new.denied:
        return new.replaces and "addition" not in new.markers
    if "temporary" in new.markers - old.markers and not new.ended:
        return False
    return old.intended == new.intended or (old.intended and (new.ended or new.replaces))


def _conflicts(
    old: Reading, new: Reading, rules: Sequence[Rule], if_affirmed: Sequence[Rule]
) -> Iterator[tuple[Pair, str]]:
    for pair in rivals(old, new):
        if any(_restates(fact, pair.old) for fact in new.facts if fact is not pair.new):
            continue
        affirmed = not pair.old.denied and not pair.new.denied
        reasons = (rule(pair) for rule in [*rules, *(if_affirmed if affirmed else ())])
        if reason := next(filter(None, reasons), None):
            yield pair, reason


def _restates(new: Fact, old: Fact) -> bool:
    return (new.terms, new.amounts, new.denied) == (old.terms, old.amounts, old.denied)


def _judge(old: Reading, found: list[tuple[Pair, str]], confidence: float) -> Judgement | None:
    if not found:
        return None
    reason = found[0][1]
    if _leaves_some_standing(old, [pair for pair, _ in found]):
        return Judgement(Verdict.UNSURE, 0.5, f"{reason} Part of the earlier one may still hold.")
    return Judgement(Verdict.CONTRADICTS, confidence, reason)


def _leaves_some_standing(old: Reading, pairs: list[Pair]) -> bool:
    """Superseding "allergic to nuts and penicillin" for one of them would lose the other."""
    if any(pair.new.denied and _splits_list(pair) for pair in pairs):
        return True
    said = frozenset().union(*(pair.old.terms | pair.new.covered for pair in pairs))
    return any(
        fact.values - said and not (fact.past or fact.ended)
        for fact in old.facts
        if all(fact is not pair.old for pair in pairs)
    )


def _splits_list(pair: Pair) -> bool:
    return bool(pair.old.listed & pair.new.terms and pair.old.listed - pair.new.terms)
