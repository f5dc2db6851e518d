"""The local engine's rules: what a turn calls for, and in what order. Nothing is changed here."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from context.retrieval.candidates import Candidate, Essential, Reason
from context.retrieval.fetch_requests import FetchRequest, concerns
from context.turn.turn import Turn
from memory.models import Memo
from playbooks.effects import Effects
from playbooks.selectors import features_of

STRENGTH, RECENCY, IMPORTANCE, REQUESTED = 0.12, 0.1, 0.05, 0.5
HALF_LIFE = timedelta(days=30)
MOST_ESSENTIALS = {
    Essential.ALLERGY: 10,
    Essential.MEDICINE: 8,
    Essential.CONDITION: 4,
    Essential.DEATH: 2,
    Essential.NAME: 1,
}
PRIORITIES = {"high": 0, "low": 2}


def score(candidate: Candidate, at: datetime) -> float:
    if not isinstance(memo := candidate.item, Memo):
        return candidate.match
    return (
        candidate.relevance
        + STRENGTH * memo.strength_at(at).value
        + RECENCY * 0.5 ** max(0, (at - memo.last_reinforced_at) / HALF_LIFE)
        + IMPORTANCE * memo.importance
    )


def relevant_memos(turn: Turn, memos: Sequence[Candidate], effects: Effects) -> list[Candidate]:
    floor = turn.stage.min_relevance
    return [
        candidate
        for candidate in memos
        if candidate.relevance
        >= effects.min_relevance(features_of(candidate.memo, turn.now), floor)
    ]


def requested_memos(
    turn: Turn, memos: Sequence[Candidate], requests: Sequence[FetchRequest]
) -> Iterator[tuple[Candidate, Reason]]:
    by_score = sorted(memos, key=lambda candidate: -candidate.score)
    for request in requests:
        matching = [
            candidate
            for candidate in by_score
            if request.matches(candidate.memo, turn.now) and concerns(turn, candidate.memo, request)
        ]
        if request.reason == Reason.RECENT:
            matching.sort(key=lambda candidate: candidate.memo.last_reinforced_at, reverse=True)
        yield from ((candidate, request.reason) for candidate in matching[: request.limit])


def essentials(memos: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """Those that go in, by sort and then the latest first, and those that are too many."""
    latest = sorted(
        memos, key=lambda c: (not c.memo.pinned, -c.memo.last_reinforced_at.timestamp())
    )
    chosen, surplus = [], []
    for sort, limit in MOST_ESSENTIALS.items():
        of_sort = [candidate for candidate in latest if candidate.essential == sort]
        chosen += of_sort[:limit]
        surplus += of_sort[limit:]
    return chosen, surplus


def relevant_messages(turn: Turn, messages: Sequence[Candidate]) -> list[Candidate]:
    floor = turn.stage.min_relevance
    return sorted(
        (c for c in messages if c.matched and c.relevance >= floor), key=lambda c: -c.match
    )


def linked_first(turn: Turn, messages: Sequence[Candidate]) -> list[Candidate]:
    """Reflections that are linked to this session go before all else."""
    return sorted(messages, key=lambda candidate: not _is_linked(turn, candidate))


def memo_order(candidate: Candidate) -> tuple[float, ...]:
    if candidate.reason == Reason.RECENT:
        return 2, -candidate.memo.last_reinforced_at.timestamp()
    if candidate.reason == Reason.OVERVIEW:
        # They keep the overview's order, in which the subjects take turns.
        return 1, -1 - REQUESTED
    bonus = REQUESTED if candidate.reason in (Reason.FAVOURED, Reason.PLANNED) else 0
    return int(not candidate.is_standing), -candidate.score - bonus


def urgency(candidate: Candidate) -> tuple[float, ...]:
    memo = candidate.memo
    is_due = candidate.reason in (Reason.STANDING, Reason.DUE)
    return (
        not is_due,
        not (is_due and memo.loop_type == Memo.LoopType.MEDICATION),
        not (is_due and memo.loop_type == Memo.LoopType.APPOINTMENT),
        PRIORITIES.get(memo.priority, 1),
        memo.due_at.timestamp() if memo.due_at else float("inf"),
    )


def instruction_order(candidate: Candidate) -> tuple[float, ...]:
    """What was fixed by hand, then boundaries, then the latest."""
    memo = candidate.memo
    return (
        not memo.is_protected and memo.source == Memo.Source.CONVERSATION,
        memo.kind != Memo.Kind.BOUNDARY,
        -memo.last_reinforced_at.timestamp(),
    )


def is_echo(turn: Turn, candidate: Candidate) -> bool:
    """The same question, asked before, is a perfect match that answers nothing."""
    return candidate.item.text == turn.text and turn.text.endswith(("?", "？"))


def _is_linked(turn: Turn, candidate: Candidate) -> bool:
    session = candidate.message.session
    return bool(turn.session and session and session.linked_session_id == turn.session.pk)
