"""Asks the model about changes that are worded too freely for the rules.

Its "contradiction" alone is no evidence, since it gives that for any two facts of one shape. So it
is asked questions of entailment, at which it is sound.
"""

from ..nli import infer
from ..reading import Reading
from ..verdicts import Judgement, Verdict
from .conflicts import rivals

SURE = 0.9


def inferred_conflict(old: Reading, new: Reading) -> Judgement | None:
    pairs = [pair for pair in rivals(old, new) if pair.old.owners <= pair.new.covered]
    if len(old.facts) != 1 or not pairs:
        return None
    if any(pair.new.changed or pair.new.denied or pair.old.denied for pair in pairs):
        if infer(new.text, old.text).contradiction >= SURE:
            if infer(new.text, f"It is no longer true that {old.text}").entailment >= SURE:
                return Judgement(Verdict.CONTRADICTS, 0.7, "It follows that the earlier is over.")
    return None
