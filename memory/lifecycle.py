"""The steps in a memo's life. Callers hold its lock; each step writes its own history."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Least
from django.utils import timezone

from memory import signals, standing
from memory.history import Cause, record
from memory.models import Conflict, Memo, MemoChange, Reinforcement
from memory.strength import decay_rate, support_of
from memory.text_edits import tells_more

Change = MemoChange.Action
CLOSABLE_KINDS = (Memo.Kind.GOAL, Memo.Kind.OPEN_LOOP)
#: Memos of these kinds can stand in for each other.
PLAIN_KINDS = {Memo.Kind.FACT, Memo.Kind.NOTE, Memo.Kind.EVENT}
HOLDS_AGAIN = Cause("What had replaced it was withdrawn.")


def holds(memo: Memo) -> bool:
    """It is active, and is not merely waiting for the job that archives what has expired."""
    expired = memo.expires_at and memo.expires_at <= timezone.now()
    return memo.status == Memo.Status.ACTIVE and not expired


def save_measured(memo: Memo, anchors: Sequence[tuple[datetime, float]] | None = None) -> None:
    """Save it with everything that follows from its reinforcements worked out afresh."""
    anchors = anchors or times_stated(memo)
    if memo.status == Memo.Status.ACTIVE:
        memo.retired_at = None
    memo.decay_rate = decay_rate(
        kind=memo.kind,
        fact_type=memo.fact_type,
        state=memo.state,
        pinned=memo.pinned,
        policy=memo.workspace.policy.memos,
    )
    memo.reinforcement_count = len(anchors)
    memo.held_from, memo.last_reinforced_at = min(anchors)[0], max(anchors)[0]
    memo.support = support_of(anchors, memo.decay_rate)
    memo.strength = memo.strength_at(timezone.now()).value
    memo.save()


def times_stated(memo: Memo) -> list[tuple[datetime, float]]:
    """Each with its weight. An edit adds no strength, unless it is all that is left."""
    rows = list(memo.reinforcements.values_list("said_at", "weight", "type"))
    stated = [row for row in rows if row[2] != Reinforcement.Type.EDIT]
    return [(at, weight) for at, weight, _ in stated or rows]


def reword(memo: Memo, text: str) -> str:
    """Give it words from a source, unsaved. Returns what its history should add."""
    reveals = memo.is_shared and tells_more(text, memo.text)
    memo.text = text
    if not reveals:
        return ""
    memo.audience = memo.source_audience
    return " It is no longer shared, since nobody has shared its new words."


def fit_to_kind(memo: Memo) -> None:
    """Give it the fields that its kind has, and clear those that it has not."""
    is_loop = memo.kind == Memo.Kind.OPEN_LOOP
    memo.fact_type = (memo.fact_type or Memo.FactType.OTHER) if memo.kind == Memo.Kind.FACT else ""
    memo.state = (memo.state or Memo.State.ACTIVE) if memo.kind in CLOSABLE_KINDS else ""
    memo.loop_type = (memo.loop_type or Memo.LoopType.REMINDER) if is_loop else ""
    memo.priority = (memo.priority or Memo.Priority.MEDIUM) if is_loop else ""
    memo.repeat = memo.repeat if is_loop else ""
    if memo.state != Memo.State.DONE:
        memo.closed_at = memo.closed_by = None


def announce(memo: Memo) -> None:
    signals.memos_changed.send(Memo, workspace=memo.workspace, memos=[memo])


def supersede(memo: Memo, *, by: Memo | None, at: datetime, cause: Cause) -> None:
    memo.status, memo.superseded_by, memo.held_until = Memo.Status.SUPERSEDED, by, at
    memo.save(update_fields=["status", "superseded_by", "held_until"])
    record(memo, Change.SUPERSEDED, cause, other=by)
    if by:
        record(by, Change.SUPERSEDES, cause, other=memo)
    drop_conflicts(open_conflicts([memo.pk]))
    standing.link_echoes(memo)


def reinstate(memo: Memo, cause: Cause, *, beside: Memo | None = None) -> None:
    memo.status, memo.superseded_by, memo.held_until = Memo.Status.ACTIVE, None, None
    if memo.retired_at:
        memo.status = Memo.Status.ARCHIVED
    memo.save(update_fields=["status", "superseded_by", "held_until"])
    record(memo, Change.RESTORED, cause, other=beside)


def both_kept(first: Memo, second: Memo) -> bool:
    """An operator has ruled on this pair, and saying one of them again does not overrule that."""
    pair = [first, second]
    resolved = Conflict.objects.filter(older__in=pair, newer__in=pair).exclude(resolved_at=None)
    undone = MemoChange.objects.filter(memo__in=pair, other__in=pair, action=Change.RESTORED)
    return resolved.exists() or undone.exists()


def lose_successor(memo: Memo, successor: Memo) -> None:
    """It holds again, or else until its successor was itself replaced."""
    if successor.held_until is None:
        reinstate(memo, HOLDS_AGAIN)
        return
    memo.superseded_by_id, memo.held_until = successor.superseded_by_id, successor.held_until
    memo.save(update_fields=["superseded_by", "held_until"])
    standing.link_echoes(memo)


def close_by_conversation(
    memo: Memo, at: datetime, cause: Cause, *, other: Memo | None = None
) -> None:
    if memo.state == Memo.State.ACTIVE and not memo.pinned:
        memo.state, memo.closed_at, memo.closed_by = Memo.State.DONE, at, cause.message
        save_measured(memo)
        record(memo, Change.CLOSED, cause, other=other)


def flag(new: Memo, other: Memo, cause: Cause) -> None:
    """Keep both for someone to review, and trust the older one less meanwhile."""
    pair = [other, new]
    if Conflict.objects.filter(older__in=pair, newer__in=pair).exists() or both_kept(*pair):
        return
    older, newer = sorted(pair, key=lambda memo: memo.last_reinforced_at)
    factor = 1.0 if older.pinned else older.workspace.policy.memos.conflict_confidence_factor
    # A wider audience must not notice what was said to a narrower one.
    if not newer.source_audience.covers(older.source_audience):
        factor = 1.0
    taken = older.confidence * (1 - factor)
    Conflict.objects.create(
        workspace=new.workspace,
        older=older,
        newer=newer,
        reasoning=cause.reasoning,
        confidence_taken=taken,
    )
    older.confidence -= taken
    save_measured(older)
    record(older, Change.FLAGGED, cause, other=newer)
    record(newer, Change.FLAGGED, cause, other=older)


def open_conflicts(memo_ids: Sequence[int]) -> QuerySet[Conflict]:
    return Conflict.objects.filter(Q(older__in=memo_ids) | Q(newer__in=memo_ids), resolved_at=None)


def return_confidence(conflict: Conflict) -> None:
    restored = Least(F("confidence") + conflict.confidence_taken, 1.0)
    Memo.objects.filter(pk=conflict.older_id).update(confidence=restored)


def drop_conflicts(conflicts: QuerySet[Conflict]) -> None:
    """For conflicts that need no review any more, since one side no longer holds."""
    for conflict in conflicts:
        return_confidence(conflict)
        conflict.delete()
