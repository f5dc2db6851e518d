"""Judges a statement against one memo, cheapest test first."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from memory.inference import effects
from memory.inference.passages import Effect, Passage

from ..reading import Reading, read
from ..verdicts import CLOSABLE_KINDS, Claim, Judgement, Verdict
from .conflicts import LEXICAL, STRUCTURAL, Rules, conflict, could_end
from .plain import are_readable, compare_foreign, same_text
from .sameness import same_meaning, same_wording

# Past this length one changed word is too small a part for the parser or the model to weigh.
MAX_LENGTH = 1_500
HISTORY_YEARS = 5
#: How likely the model must find a change: alone, and where a rule has seen one.
SURE, SURE_DONE, SECONDED = 0.98, 0.95, 0.3
ENDINGS = (Effect.UPDATE, Effect.WRONG, Effect.DONE)
PLAIN_WORDS = 8


def compare(statement: Claim, memo: Claim, cosine: float) -> Judgement:
    if same := same_text(statement.text, memo.text):
        return same
    if max(len(statement.text), len(memo.text)) > MAX_LENGTH:
        return Judgement(Verdict.DIFFERENT, 0.5, "The texts differ, and are too long to compare.")
    earlier, later = (memo, statement) if memo.at <= statement.at else (statement, memo)
    if not are_readable(statement.text, memo.text):
        return compare_foreign(earlier.text, later.text)
    said, held = read(statement.text), read(memo.text)
    if same := same_wording(said, held):
        return same
    old, new = read(earlier.text), read(later.text)
    ruled: Callable[[Rules], Judgement | None] = partial(_seconded, old, new)
    foreseen = None
    if not statement.from_talk:
        ruled = partial(conflict, old, new)
        foreseen = _by_model(old, new, closable=memo is earlier and memo.kind in CLOSABLE_KINDS)
    if foreseen and foreseen.verdict is Verdict.COMPLETES:
        return foreseen
    judgement = (
        ruled(STRUCTURAL)
        or same_meaning(said, held, cosine)
        or ruled(LEXICAL)
        or foreseen
        or _apart(old, new)
    )
    if judgement.verdict is Verdict.CONTRADICTS and _is_old_news(new, old, earlier.at.year):
        return replace(judgement, verdict=Verdict.RELATED, reasoning="The change is long past.")
    return judgement


def _by_model(old: Reading, new: Reading, *, closable: bool) -> Judgement | None:
    if not ((may_end := could_end(old, new)) or closable):
        return None
    found = effects(Passage(new.text), old.text)
    if closable and found[Effect.DONE] >= SURE_DONE:
        return Judgement(Verdict.COMPLETES, found[Effect.DONE], "It reports this as done or off.")
    ended = sum(found[effect] for effect in ENDINGS)
    if may_end and ended >= SURE:
        return Judgement(Verdict.CONTRADICTS, ended, "The earlier is no longer true.")
    return None


def _seconded(old: Reading, new: Reading, rules: Rules) -> Judgement | None:
    """Real talk misleads the rules, so the model must agree, unless the two are plainly alike."""
    if not (judgement := conflict(old, new, rules)):
        return None
    before, after = old.text.split(), new.text.split()
    if before[:2] == after[:2] and max(len(before), len(after)) <= PLAIN_WORDS:
        return judgement
    found = effects(Passage(new.text), old.text)
    changed = sum(found[effect] for effect in (*ENDINGS, Effect.PARTIAL))
    return judgement if changed >= SECONDED else None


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
