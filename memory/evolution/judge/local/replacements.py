"""Conflicts in which one value takes the place of another. Each rule gives its reason."""

from ..lexicon import KINDS, NOUNS, VERBS, kinds_of, stem
from .pairs import FactPair, clashing

# One can do a thing on two days, or morning and night, so these need a cue to conflict.
REPEATABLE = frozenset({"weekday", "date", "daypart", "ordinal", "year"})
PLACES = frozenset(map(stem, ["region", "area", "dwelling"]))
# These are a person's own, whatever else the sentence says.
PERSONAL = frozenset({"residence", "employer", "occupation"})


def new_amount(pair: FactPair) -> str | None:
    if not pair.same_matter or not pair.same_predicate or not takes_one_amount(pair):
        return None
    differences = bool(pair.lost) + bool(pair.gained)
    return "The amount or time has changed." if differences <= pair.new.changed else None


def takes_one_amount(pair: FactPair) -> bool:
    """Whether the amounts differ, and could not simply be those of two occasions."""
    new, measures = pair.new, pair.changed_measures
    defined = (new.copular and new.subject) or any(map(new.does, ["once", "dated", "deciding"]))
    if new.changed or defined:
        return bool(measures)
    halves = {"am", "pm"} & pair.old.covered, {"am", "pm"} & new.covered
    morning_and_night = all(halves) and halves[0] != halves[1]
    return len(measures) == 1 and not measures & REPEATABLE and not morning_and_night


def new_attribute_value(pair: FactPair) -> str | None:
    if not pair.same_subject or pair.changed_measures & {"weekday", "daypart"}:
        return None
    for name in sorted(clashing(pair.old.attributes, pair.new.attributes)):
        if _comparable(pair, name) and (name in PERSONAL or _holds_for_one_thing(pair)):
            return f"The {name.replace('_', ' ')} takes one value, and it has changed."
    return None


def new_definition(pair: FactPair) -> str | None:
    """As in "my doctor is Dr. Patel" and "my favourite colour is green"."""
    old = pair.old
    defines = old.copular and old.subject and pair.same_matter and pair.same_predicate
    if not defines or not pair.lost or not pair.gained:
        return None
    alike = pair.alike(pair.lost, pair.gained) and not old.subject & NOUNS["many"]
    single = old.subject & NOUNS["single"]
    titled = pair.lost <= old.names and pair.gained <= pair.new.names
    if (single and titled) or (_one_slot_differs(pair) and (alike or single)):
        return "The same thing is given a new value."
    return None


def new_choice(pair: FactPair) -> str | None:
    """As in "we use Jira for tickets": one tool for one purpose, or one preference of a kind."""
    old, new = pair.old, pair.new
    if not (pair.same_subject and pair.same_predicate and _one_slot_differs(pair)):
        return None
    one_purpose = old.in_slot("for") & new.in_slot("for") and "for" not in pair.gained_slots
    chosen = (one_purpose and old.predicate in {"use", ""}) or old.predicate == "prefer"
    if chosen and pair.alike(pair.lost, pair.gained):
        return "Another choice is made for the same purpose."
    return None


def new_holder(pair: FactPair) -> str | None:
    """As in "Marco now leads billing"."""
    old, new = pair.old, pair.new
    named = old.subject & old.names and new.subject & new.names and not old.subject & new.subject
    holds = old.terms & VERBS["holding"] and new.terms & VERBS["holding"]
    handed_over = new.changed or old.subject <= new.terms
    same_role = not pair.lost and (old.values or old.predicate == new.predicate)
    return (
        "Someone else now holds this role."
        if named and holds and handed_over and same_role
        else None
    )


def _one_slot_differs(pair: FactPair) -> bool:
    lost, gained = pair.lost_slots, pair.gained_slots
    if not lost or len(gained) != 1 or pair.changed_measures & REPEATABLE:
        return False
    return lost == gained or pair.new.replaces or (pair.new.changed and gained <= lost)


def _comparable(pair: FactPair, name: str) -> bool:
    """One can live both in Berlin and in a flat, and work both in sales and in London."""
    before, after = pair.old.attributes[name], pair.new.attributes[name]
    old, new = before - after, after - before
    named = bool(old & pair.old.names), bool(new & pair.new.names)
    if name == "residence":
        leaves_town = new & KINDS["area"] and pair.new.replaces
        places = not kinds_of(old | new) - PLACES and bool(named[0] == named[1] or leaves_town)
        return places and (pair.new.changed or pair.alike(old, new))
    joined = ["join" in fact.verbs for fact in (pair.old, pair.new)]
    if name == "employer" and any(joined):
        return all(named) and not (before | after) & KINDS["club"]
    plain = not any(named) and pair.old.predicate == pair.new.predicate
    return all(named) or plain or pair.new.changed or pair.alike(old, new)


def _holds_for_one_thing(pair: FactPair) -> bool:
    """Not so "a dog named Rex" and "a dog named Bella", or "park in" for two cars."""
    values = frozenset().union(*pair.old.attributes.values(), *pair.new.attributes.values())
    if pair.old.terms & NOUNS["many"] and "name" in pair.old.attributes:
        return pair.new.changed and pair.old.terms - values == pair.new.terms - values
    return not (pair.lost - values and pair.gained - values)
