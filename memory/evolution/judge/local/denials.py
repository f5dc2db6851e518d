"""Conflicts in which one fact denies, ends or rules out the other. Each rule gives its reason."""

from ..lexicon import AILMENTS, EXCLUSIVE, NOUNS, RULES_OUT, VERBS, Terms
from ..reading import Fact
from ..reading.clauses import OBJECT
from .pairs import CALENDAR, FactPair


def denied(pair: FactPair) -> str | None:
    old, new = pair.old, pair.new
    if new.denied and not old.denied and pair.same_matter and _denies(new, old):
        return "The later statement denies or ends the earlier."
    if old.denied and not new.denied and pair.same_matter and _denies(old, new):
        return "The later statement affirms what the earlier denied."
    return None


def dropped(pair: FactPair) -> str | None:
    """As in "tea instead of coffee" and "switched from MySQL"."""
    old, new = pair.old, pair.new
    named = new.dropped - NOUNS["unit"] - new.covered
    if old.denied or not named or not named <= old.covered or not pair.same_matter:
        return None
    # "MySQL for analytics" outlives "switched billing from MySQL to PostgreSQL".
    other_purpose = pair.lost_slots - {old.slots.get(term) for term in named}
    if (other_purpose and len(pair.gained_slots) > 1) or is_only_a_feeling(old, new):
        return None
    return "The later statement names the earlier value as the one replaced."


def recovered(pair: FactPair) -> str | None:
    if _has_passed(pair.new, pair.old):
        return "The later statement says that the ailment is over."
    return "The ailment is back." if _has_passed(pair.old, pair.new) else None


def reversed_preference(pair: FactPair) -> str | None:
    old, new = pair.old, pair.new
    same_things = pair.same_subject and old.terms == new.terms and old.denied == new.denied
    if same_things and _less_liked(old) and _less_liked(new) - _less_liked(old):
        return "The preference is reversed."
    return None


def opposed(pair: FactPair) -> str | None:
    if pair.same_matter and any(_swaps_within(pair, group) for group in EXCLUSIVE):
        return "The later statement gives the opposite value."
    return None


def ruled_out(pair: FactPair) -> str | None:
    # Having given birth rules out an earlier pregnancy, but not a later one.
    reversed_since = not pair.old.past and _rules_out(pair.old, pair.new)
    if pair.same_subject and (_rules_out(pair.new, pair.old) or reversed_since):
        return "The two states cannot hold together."
    return None


def is_only_a_feeling(claim: Fact, other: Fact) -> bool:
    """One can give up coffee and still love it."""
    return claim.does("attitude") and not claim.verbs & other.covered


def _has_passed(report: Fact, claim: Fact) -> bool:
    """A bare "the pain is gone" does not say which, and ends no "I take ibuprofen for the pain"."""
    if "passed" not in report.markers or report.denied or claim.denied:
        return False
    has_it = not claim.predicate or claim.predicate in AILMENTS["having"]
    slots = [OBJECT, "from", "with"] if claim.verbs else [OBJECT]
    held = frozenset().union(*map(claim.in_slot, slots)) - AILMENTS["degrees"]
    named = report.subject - claim.subject - AILMENTS["degrees"]
    is_it = held == named or (bool(named) and named <= claim.listed)
    return has_it and is_it and claim.subject <= report.subject


def _denies(denial: Fact, claim: Fact) -> bool:
    """Whether all that is denied is claimed. "No coffee after six" leaves "I drink coffee" be."""
    if "passed" in denial.markers:
        return False
    terms = _denied_terms(denial)
    if not terms or not terms <= claim.covered or is_only_a_feeling(claim, denial):
        return False
    if denial.predicate and denial.owners != claim.owners:
        return False
    if claim.does("once"):
        return denial.does("once")
    return bool(denial.predicate) or denial.ended or _denies_having(denial, claim)


def _denies_having(denial: Fact, claim: Fact) -> bool:
    """One may have no children and teach them, or live in Berlin and not be from there."""
    placed_alike = all(denial.slots[t] in {OBJECT, claim.slots.get(t)} for t in denial.values)
    has = claim.predicate in {"", "own", *denial.terms} or bool(claim.attributes)
    return placed_alike and has


def _denied_terms(denial: Fact) -> Terms:
    terms = denial.terms - denial.subject or denial.subject
    if denial.ended:
        terms -= NOUNS["unit"] | VERBS["intending"]
    # In "quit in May" the date says when, while in "never on Fridays" it limits the denial.
    limits = denial.amounts.keys() - (CALENDAR if denial.ended and denial.accomplished else set())
    return terms.union(*(denial.amounts[measure] for measure in limits)) if terms else terms


def _less_liked(fact: Fact) -> Terms:
    """What follows "than", or comes last in "prefer rice to pasta", which often parses badly."""
    compares = "prefer" in fact.verbs and not fact.listed
    ranked = compares and (fact.in_slot("to") or fact.in_slot("over") or len(fact.verbs) > 1)
    return frozenset(list(fact.slots)[-1:]) if ranked else fact.in_slot("than")


def _swaps_within(pair: FactPair, group: Terms) -> bool:
    old, new = pair.old, pair.new
    before = group & (old.terms - old.subject - new.terms)
    after = group & (new.terms - new.subject - old.terms)
    if not before or not after or pair.changed_measures:
        return False
    return not pair.gained - group or (new.changed and not pair.lost - group)


def _rules_out(state: Fact, claim: Fact) -> bool:
    stated = state.terms - state.subject - claim.terms
    # Being a student ends on graduating; working for students does not.
    claimed = claim.covered - (claim.terms - claim.in_slot(OBJECT) - claim.verbs)
    return any(terms <= claimed for term in stated for terms in RULES_OUT.get(term, ()))
