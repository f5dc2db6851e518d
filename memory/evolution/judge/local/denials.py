"""Conflicts in which one fact denies, ends or rules out the other. Each rule gives its reason."""

from ..lexicon import EXCLUSIVE, NOUNS, RULES_OUT, VERBS
from ..reading import Fact
from .pairs import CALENDAR, Pair


def denied(pair: Pair) -> str | None:
    old, new = pair.old, pair.new
    if old.denied == new.denied or not pair.same_matter:
        return None
    if new.denied:
        return "The later statement denies or ends the earlier." if _denies(new, old) else None
    return "The later statement affirms what the earlier denied." if _denies(old, new) else None


def ruled_out(pair: Pair) -> str | None:
    if pair.same_subject and (_rules_out(pair.new, pair.old) or _rules_out(pair.old, pair.new)):
        return "The two states cannot hold together."
    return None


def dropped(pair: Pair) -> str | None:
    old, new = pair.old, pair.new
    named = new.dropped - NOUNS["unit"] - new.covered
    if old.denied or not named or not named <= old.covered or not pair.same_matter:
        return None
    elsewhere = pair.clashing_slots - {old.slots.get(term) for term in named}
    if (
        elsewhere
        or _is_attitude_only(old, new)
        or (not named & old.terms and pair.lost and pair.gained)
    ):
        return None
    return "The later statement names the earlier value as the one replaced."


def opposed(pair: Pair) -> str | None:
    old, new = pair.old, pair.new
    if old.denied or new.denied or not pair.same_matter or pair.changed_measures:
        return None
    for group in EXCLUSIVE:
        before, after = group & old.terms - new.terms, group & new.terms - old.terms
        if before and after and not (before | after) & (old.subject | new.subject):
            if not pair.gained - group or (new.changed and not pair.lost - group):
                return "The later statement gives the opposite value."
    return None


def reversed_preference(pair: Pair) -> str | None:
    old, new = pair.old, pair.new
    if not pair.same_subject or pair.lost or pair.gained or old.denied != new.denied:
        return None
    before, after = _less_liked(old), _less_liked(new)
    return "The preference is reversed." if before and after and not before & after else None


def _less_liked(fact: Fact) -> frozenset[str]:
    links = ["than", "over", "to"] if "prefer" in fact.verbs else ["than"]
    return frozenset().union(*map(fact.in_slot, links))


def _denies(denial: Fact, claim: Fact) -> bool:
    """Whether all that is denied is claimed. "No coffee after six" leaves "I drink coffee" be."""
    terms = denial.terms - (denial.subject & denial.names if denial.owners else set())
    if denial.ended:
        terms -= NOUNS["unit"] | VERBS["intending"]
    limits = denial.amounts.keys() - (
        CALENDAR | {"number"} if denial.does("ending") and denial.past else set()
    )
    if not terms or not terms.union(*(denial.amounts[m] for m in limits)) <= claim.covered:
        return False
    if _is_attitude_only(claim, denial):
        return False
    # "I have no children" says nothing against "I teach children".
    has = not denial.predicate and not denial.ended
    return not (
        has
        and claim.predicate
        and terms <= claim.terms - {claim.predicate}
        and not claim.attributes
    )


def _is_attitude_only(claim: Fact, other: Fact) -> bool:
    """One can give up coffee and still love it."""
    return claim.does("attitude") and not claim.verbs & other.covered


def _rules_out(state: Fact, claim: Fact) -> bool:
    if state.denied or claim.denied:
        return False
    stated = state.terms - state.subject - claim.terms
    return any(terms <= claim.covered for term in stated for terms in RULES_OUT.get(term, ()))
