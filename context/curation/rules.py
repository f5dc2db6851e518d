"""The local engine's rules: what stays out, what is called for, and in what order."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta

from context.retrieval.candidates import Candidate, Reason, Slot
from context.retrieval.fetch_requests import FetchRequest
from context.turn.subjects import PAINFUL, PERSONAL
from memory.models import Memo

STRENGTH, RECENCY, IMPORTANCE, WANTED = 0.12, 0.1, 0.05, 0.5
HALF_LIFE = timedelta(days=30)
NEAREST, NEAREST_RELEVANCE = 3, 0.2
PRIORITIES = {"high": 0, "low": 2}


def objection(candidate: Candidate, *, sad: bool, low_trust: bool) -> Reason | None:
    # An appointment must be kept however its subject makes one feel.
    if candidate.slot == Slot.OPEN_LOOP:
        return None
    if sad and PAINFUL.within(candidate.text):
        return Reason.PAINFUL
    if low_trust and _is_personal(candidate):
        return Reason.LOW_TRUST
    return None


def _is_personal(candidate: Candidate) -> bool:
    if isinstance(memo := candidate.item, Memo):
        if memo.kind == Memo.Kind.NEED or memo.fact_type == Memo.FactType.HEALTH:
            return True
    elif candidate.slot == Slot.THIS_SESSION:
        return False
    return candidate.slot == Slot.REFLECTION or PERSONAL.within(candidate.text)


def score(memo: Memo, relevance: float, at: datetime) -> float:
    return (
        relevance
        + STRENGTH * memo.strength_at(at).value
        + RECENCY * 0.5 ** max(0, (at - memo.last_reinforced_at) / HALF_LIFE)
        + IMPORTANCE * memo.importance
    )


def call_for(
    candidates: Sequence[Candidate],
    requests: Iterable[FetchRequest],
    *,
    floor: Callable[[Candidate], float],
    concerns: Callable[[Memo, FetchRequest], bool],
    at: datetime,
) -> None:
    """Score the memos, and keep those that are relevant enough or wanted."""
    for candidate in candidates:
        candidate.score = score(candidate.memo, candidate.relevance, at)
        if candidate.is_spare and candidate.relevance >= floor(candidate):
            candidate.keep(Reason.RELEVANT)
    by_score = sorted(candidates, key=lambda candidate: -candidate.score)
    for request in requests:
        matching = [
            c for c in by_score if request.matches(c.memo, at) and concerns(c.memo, request)
        ]
        if request.reason == Reason.RECENT:
            matching.sort(key=lambda candidate: candidate.memo.last_reinforced_at, reverse=True)
        for candidate in matching[: request.limit]:
            if candidate.reason in (Reason.IRRELEVANT, Reason.RELEVANT):
                candidate.keep(request.reason)
                candidate.score += 0 if request.reason == Reason.RECENT else WANTED


def keep_nearest(candidates: Sequence[Candidate], floor: float) -> None:
    """ "What's my job?" has no word of "I teach chemistry", and is too short to mean much."""
    if any(candidate.relevance >= floor for candidate in candidates):
        return
    near = [c for c in candidates if c.is_spare and c.relevance >= NEAREST_RELEVANCE]
    for candidate in sorted(near, key=lambda candidate: -candidate.relevance)[:NEAREST]:
        candidate.keep(Reason.NEAREST)


def rank(candidate: Candidate) -> tuple[float, ...]:
    if candidate.reason == Reason.RECENT:
        return 2, -candidate.memo.last_reinforced_at.timestamp()
    return int(not candidate.is_standing), -candidate.score


def urgency(candidate: Candidate) -> tuple[float, ...]:
    memo = candidate.memo
    is_due = candidate.reason in (Reason.STANDING, Reason.DUE)
    return (
        not is_due,
        not (is_due and memo.loop_type == Memo.LoopType.MEDICATION),
        not (is_due and memo.loop_type == Memo.LoopType.APPOINTMENT),
        PRIORITIES.get(memo.priority, 1),
        memo.due_at.timestamp() if memo.due_at else float("inf"),
        -candidate.score,
    )


def first(candidates: Sequence[Candidate], limit: int) -> list[Candidate]:
    """Keep this many. Standing memos take their places, but are never cut."""
    for candidate in candidates[limit:]:
        if not candidate.is_standing:
            candidate.drop(Reason.OVER_LIMIT)
    return [candidate for candidate in candidates if candidate.kept]
