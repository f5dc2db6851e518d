"""Judges a statement against one memo, cheapest test first."""

from memory.language import is_english

from ..reading import Reading, read
from ..verdicts import CLOSABLE_KINDS, Claim, Judgement, Verdict
from .completion import closes
from .conflicts import certain_conflict, likely_conflict
from .inference import inferred_conflict
from .plain import compare_foreign, same_text
from .sameness import same_meaning, same_wording

# Past this length one changed word is too small a part for the parser or the model to weigh.
MAX_LENGTH = 1_500


def compare(statement: Claim, memo: Claim, cosine: float) -> Judgement:
    if same := same_text(statement.text, memo.text):
        return same
    if max(len(statement.text), len(memo.text)) > MAX_LENGTH:
        return Judgement(Verdict.DIFFERENT, 0.5, "The texts differ, and are too long to compare.")
    if not (is_english(statement.text) and is_english(memo.text)):
        return compare_foreign(statement.text, memo.text)
    said, held = read(statement.text), read(memo.text)
    is_later = statement.at >= memo.at
    if is_later and memo.kind in CLOSABLE_KINDS and closes(said, held):
        return Judgement(Verdict.COMPLETES, 0.85, "It reports this as done or called off.")
    old, new = (held, said) if is_later else (said, held)
    return (
        same_wording(said, held)
        or certain_conflict(old, new)
        or same_meaning(said, held, cosine)
        or likely_conflict(old, new)
        or inferred_conflict(old, new)
        or _apart(said, held)
    )


def _apart(statement: Reading, memo: Reading) -> Judgement:
    if statement.terms & memo.terms:
        return Judgement(Verdict.RELATED, 0.7, "They share a topic, and both can hold.")
    return Judgement(Verdict.DIFFERENT, 0.8, "They are about different things.")
