"""Asks the model about changes that are worded too freely for the rules.

Its "contradiction" alone is no evidence, since it gives that for any two facts of one shape. So it
is asked questions of entailment, at which it is sound.
"""

from ..nli import infer
from ..reading import Reading
from ..reading.clauses import OBJECT
from ..verdicts import Judgement
from .conflicts import rivals, verdict_on
from .corrections import with_amounts_of
from .denials import is_only_a_feeling
from .pairs import Pair, clashing, names_differ
from .replacements import takes_one_amount

SURE = 0.8
CERTAIN = 0.95
MIN_COSINE = 0.4
CONFIDENCE = 0.7


def inferred_conflict(old: Reading, new: Reading, cosine: float) -> Judgement | None:
    if cosine < MIN_COSINE:
        return None
    pairs = [pair for pair in rivals(old, new) if pair.old.owners <= pair.new.covered]
    if any(map(_may_restate_amount, pairs)) and _differs_only_in_amount(old, new):
        return verdict_on(old, pairs[:1], "It says the same with another amount.", CONFIDENCE)
    if any(map(_reports_change, pairs)) and _is_over(old, new):
        return verdict_on(old, pairs[:1], "It follows that the earlier is over.", CONFIDENCE)
    return None


def sees_conflict(old: Reading, new: Reading) -> bool:
    """A check on the rules, which a wrong parse can mislead."""
    # The model is blind to near numbers, to nicknames and to "used to".
    ends_it = old.terms == new.terms and any(fact.ended for fact in old.facts + new.facts)
    if clashing(old.measures, new.measures) or names_differ(old, new) or ends_it:
        return True
    orders = (new.text, old.text), (old.text, new.text)
    return any(infer(*order).contradiction >= 0.5 for order in orders)


def _may_restate_amount(pair: Pair) -> bool:
    affirmed = not pair.old.denied and not pair.new.denied
    return affirmed and bool(pair.old.terms & pair.new.terms) and takes_one_amount(pair)


def _differs_only_in_amount(old: Reading, new: Reading) -> bool:
    updated = with_amounts_of(new, old)
    if not updated or names_differ(old, new):
        return False
    announced = any(fact.changed for fact in new.facts)
    follows = infer(new.text, updated).entailment >= SURE
    return follows and (announced or infer(updated, new.text).entailment >= SURE)


def _reports_change(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if old.does("once") or (new.ended and is_only_a_feeling(old, new)):
        return False
    # The model reads "I stopped taking ibuprofen" as the end of any pill.
    same_verb = old.predicate == new.predicate and (new.predicate or not new.ended)
    if same_verb and new.denied and pair.lost and pair.gained:
        return False
    # It also reads "I'm not from Berlin" as the end of living there.
    moved = any(new.slots[t] not in {OBJECT, old.slots[t]} for t in new.values & old.values)
    if moved and new.denied and not (new.changed or new.ended):
        return False
    only_reworded = pair.same_subject and not pair.gained and old.terms & new.terms
    return bool(new.changed or new.denied != old.denied or new.accomplished or only_reworded)


def _is_over(old: Reading, new: Reading) -> bool:
    over = infer(new.text, f"It is no longer true that {old.text}").entailment
    return over >= CERTAIN or (over >= SURE and infer(old.text, new.text).contradiction >= SURE)
