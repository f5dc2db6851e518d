"""Judges a statement against one memo, cheapest test first."""

from dataclasses import replace

from ..reading import Reading, read
from ..verdicts import CLOSABLE_KINDS, Claim, Judgement, Verdict
from .completion import closes
from .conflicts import LEXICAL, STRUCTURAL, Rules, conflict
from .inference import inferred_conflict, sees_conflict
from .plain import are_readable, compare_foreign, same_text
from .sameness import same_meaning, same_wording

# Past this length one changed word is too small a part for the parser or the model to weigh.
MAX_LENGTH = 1_500
HISTORY_YEARS = 5


def compare(statement: Claim, memo: Claim, cosine: float) -> Judgement:
    if same := same_text(statement.text, memo.text):
        return same
    if max(len(statement.text), len(memo.text)) > MAX_LENGTH:
        return Judgement(Verdict.DIFFERENT, 0.5, "The texts differ, and are too long to compare.")
    earlier, later = (memo, statement) if memo.at <= statement.at else (statement, memo)
    if not are_readable(statement.text, memo.text):
        return compare_foreign(earlier.text, later.text)
    said, held = read(statement.text), read(memo.text)
    if memo is earlier and memo.kind in CLOSABLE_KINDS and closes(said, held):
        return Judgement(Verdict.COMPLETES, 0.85, "It reports this as done or called off.")
    old, new = read(earlier.text), read(later.text)
    judgement = (
        same_wording(said, held)
        or _checked_conflict(old, new, STRUCTURAL)
        or same_meaning(said, held, cosine)
        or _checked_conflict(old, new, LEXICAL)
        or inferred_conflict(old, new, cosine)
        or _apart(old, new)
    )
    if judgement.verdict is Verdict.CONTRADICTS and _is_old_news(new, old, earlier.at.year):
        return replace(judgement, verdict=Verdict.RELATED, reasoning="The change is long past.")
    return judgement


def _checked_conflict(old: Reading, new: Reading, rules: Rules) -> Judgement | None:
    judgement = conflict(old, new, rules)
    return judgement if judgement and sees_conflict(old, new) else None


def _is_old_news(new: Reading, old: Reading, year_said: int) -> bool:
    """Told today, "I moved to Hamburg in 2004" does not end last week's "I live in Berlin"."""
    years = new.measures.get("year", ())
    if not years or "year" in old.measures or not all(fact.past for fact in new.facts):
        return False
    return max(map(int, years)) < year_said - HISTORY_YEARS


def _apart(old: Reading, new: Reading) -> Judgement:
    if old.terms & new.terms:
        return Judgement(Verdict.RELATED, 0.7, "They share a topic, and both can hold.")
    return Judgement(Verdict.DIFFERENT, 0.8, "They are about different things.")
