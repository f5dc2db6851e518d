"""Conflicts in which one value takes the place of another. Each rule gives its reason."""

from ..lexicon import NOUNS, Terms, kinds_of
from .pairs import Pair, clashing

# One can do a thing on two days, or morning and night, so these need a cue to conflict.
REPEATABLE = frozenset({"weekday", "date", "daypart", "ordinal", "year"})
PLACES = frozenset({"region", "dwell"})


def new_amount(pair: Pair) -> str | None:
    old, new = pair.old, pair.new
    measures = pair.changed_measures
    if not measures or not pair.same_matter or not pair.same_predicate:
        return None
    if new.changed:
        replaced = not (pair.lost and pair.gained)
    else:
        defined = (new.copular and bool(new.subject)) or new.does("once")
        single = len(measures) == 1 and not measures & REPEATABLE
        replaced = not pair.lost and not pair.gained and (defined or single)
    return "The amount or time has changed." if replaced else None


def new_attribute_value(pair: Pair) -> str | None:
    old, new = pair.old, pair.new
    if not pair.same_subject or pair.changed_measures & {"weekday", "daypart"}:
        return None
    for name in sorted(clashing(old.attributes, new.attributes)):
        if _comparable(pair, name) and not _limited(pair, name):
            return f"The {name.replace('_', ' ')} takes one value, and it has changed."
    return None


def new_definition(pair: Pair) -> str | None:
    """As in "my doctor is Dr. Patel" and "my favourite colour is green"."""
    old, new = pair.old, pair.new
    if not (old.copular and old.subject and pair.same_matter and pair.same_predicate):
        return None
    if not _one_slot_differs(pair) or (old.subject & NOUNS["many"] and not _is_single(pair)):
        return None
    if _is_single(pair) or pair.alike(pair.lost, pair.gained) or new.replaces:
        return "The same thing is given a new value."
    return None


def announced_change(pair: Pair) -> str | None:
    old, new = pair.old, pair.new
    if not (new.changed and pair.same_matter and _one_slot_differs(pair)):
        return None
    alike = pair.alike(pair.lost, pair.gained)
    if old.does("many") and not (new.replaces and (alike or old.predicate == new.predicate)):
        return None
    shared = (old.terms & new.terms) - old.owners - NOUNS["unit"]
    if pair.same_predicate and (shared or (alike and new.replaces and kinds_of(pair.lost))):
        return "The later statement announces a change of value."
    return None


def new_choice(pair: Pair) -> str | None:
    """As in "we use Jira for tickets": one tool for one purpose, or one preference of a kind."""
    old, new = pair.old, pair.new
    if not (pair.same_subject and pair.same_predicate and _one_slot_differs(pair)):
        return None
    purpose = old.in_slot("for") & new.in_slot("for") and "for" not in pair.clashing_slots
    chosen = (purpose and old.predicate in {"use", ""}) or old.predicate == "prefer"
    if chosen and pair.alike(pair.lost, pair.gained):
        return "Another choice is made for the same purpose."
    return None


def new_holder(pair: Pair) -> str | None:
    """As in "Marco now leads billing"."""
    old, new = pair.old, pair.new
    named = old.subject & old.names and new.subject & new.names and not old.subject & new.subject
    if (
        not named
        or not old.does("holding")
        or not (new.changed or (new.does("holding") and old.subject <= new.terms))
    ):
        return None
    if new.does("holding") and old.values and not pair.lost:
        return "Someone else now holds this role."
    return None


def _is_single(pair: Pair) -> bool:
    return bool(pair.old.subject & NOUNS["single"])


def _one_slot_differs(pair: Pair) -> bool:
    gained = {pair.new.slots[term] for term in pair.gained}
    lost = {pair.old.slots[term] for term in pair.lost}
    if not lost or len(gained) != 1 or (pair.changed_measures & REPEATABLE):
        return False
    return lost == gained or (pair.new.changed and (gained <= lost or pair.new.replaces))


def _comparable(pair: Pair, name: str) -> bool:
    old, new = pair.old.attributes[name], pair.new.attributes[name]
    old, new = old - new, new - old
    named = bool(old & pair.old.names), bool(new & pair.new.names)
    if name == "residence":
        return _comparable_places(pair, old, new) and named[0] == named[1]
    return (
        all(named)
        or pair.new.changed
        or (not any(named) and pair.old.predicate == pair.new.predicate)
        or pair.alike(old, new)
    )


def _comparable_places(pair: Pair, old: Terms, new: Terms) -> bool:
    if kinds_of(old | new) - PLACES:
        return False
    return pair.new.changed or pair.alike(old, new)


def _limited(pair: Pair, name: str) -> bool:
    """Whether the two values hold for different things: "a dog named" and "a cat named"."""
    values = pair.old.attributes[name] | pair.new.attributes[name]
    others = frozenset().union(*pair.old.attributes.values(), *pair.new.attributes.values())
    if name in {"residence", "employer", "occupation"}:
        return False
    return bool(pair.lost - values - others and pair.gained - values - others)
