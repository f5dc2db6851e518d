"""The judge sees only a memo's present words, so it cannot tell that an old wording is back."""

from memory.evolution.judge import Judgement, Verdict
from memory.models import Memo, Reinforcement
from memory.search.terms import terms

UNDOES_AN_EDIT = Judgement(
    Verdict.CONTRADICTS, 1.0, "It says again what an operator had changed the memo from."
)


def undoes_an_edit(text: str, memo: Memo) -> bool:
    """It has the words that an edit swapped out, none that it put in, and the same subject."""
    if not memo.edited_by_operator:
        return False
    said, present = set(terms(text)), set(terms(memo.text))
    earlier = memo.reinforcements.filter(outdated_by=Reinforcement.Cause.EDIT)
    for old in (set(terms(row.statement)) for row in earlier):
        removed, added, kept = old - present, present - old, old & present
        is_back = removed and added and removed <= said and added.isdisjoint(said)
        if is_back and 2 * len(kept & said) >= len(kept):
            return True
    return False
