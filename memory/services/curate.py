"""An operator's corrections to what evolution decided."""

from collections.abc import Iterable
from typing import Literal

from django.db import transaction
from django.utils import timezone

from core import errors
from memory import lifecycle, standing
from memory.history import Cause, record
from memory.locks import lock_memos
from memory.models import Conflict, Memo, MemoChange, Reinforcement, ThreadSubscription
from memory.services.update_memo import locked


@transaction.atomic
def merge_memos(*, keep: Memo, others: Iterable[Memo], operator: str = "") -> Memo:
    """`keep` takes over the others' reinforcements and history, and they are gone."""
    memos = lock_memos(Memo.objects.filter(pk__in=[keep.pk, *(memo.pk for memo in others)]))
    keep = locked(keep)
    for other in (memo for memo in memos if memo != keep):
        _check_mergeable(keep, other)
        _take_over(keep, other)
        cause = Cause("Merged on request.", operator=operator)
        record(keep, MemoChange.Action.MERGED, cause, old_text=other.text)
        keep.pinned |= other.pinned
        keep.metadata = other.metadata | keep.metadata
        other.delete()
    keep.refresh_from_db(fields=["confidence"])
    lifecycle.save_measured(keep)
    return keep


@transaction.atomic
def undo_supersession(*, memo: Memo, operator: str = "") -> Memo:
    """It holds again beside its successor, and restating either leaves the other alone."""
    memo = locked(memo)
    if memo.status != Memo.Status.SUPERSEDED:
        raise errors.Conflict("status", "This memo is not superseded.")
    if successor := memo.superseded_by:
        Conflict.objects.update_or_create(
            workspace=memo.workspace,
            older=memo,
            newer=successor,
            defaults={"resolved_at": timezone.now()},
        )
    lifecycle.reinstate(memo, Cause("Its supersession was undone.", operator=operator))
    return memo


@transaction.atomic
def resolve_conflict(
    *, conflict: Conflict, keep: Literal["older", "newer", "both"], operator: str = ""
) -> None:
    lock_memos(Memo.objects.filter(pk__in=[conflict.older_id, conflict.newer_id]))
    unresolved = Conflict.objects.filter(pk=conflict.pk, resolved_at=None)
    if not unresolved.update(resolved_at=timezone.now()):
        raise errors.Conflict("conflict", "It has already been resolved.")
    lifecycle.return_confidence(conflict)
    older, newer = locked(conflict.older), locked(conflict.newer)
    cause = Cause("Kept both." if keep == "both" else f"Kept the {keep}.", operator=operator)
    for memo, other in ((older, newer), (newer, older)):
        lifecycle.save_measured(memo)
        record(memo, MemoChange.Action.RESOLVED, cause, other=other)
    if keep != "both":
        winner, loser = (older, newer) if keep == "older" else (newer, older)
        # The link would tell the loser's audience of a memo that they may not see.
        by = winner if winner.audience.covers(loser.audience) else None
        lifecycle.supersede(loser, by=by, at=max(newer.held_from, loser.held_from), cause=cause)


def _check_mergeable(keep: Memo, other: Memo) -> None:
    if (keep.audience_id, keep.source_audience_id) != (other.audience_id, other.source_audience_id):
        raise errors.Conflict("audience", "Memos merge only within one audience.")
    if keep.scope != other.scope:
        raise errors.Conflict("scope", "Memos merge only within one scope.")
    if keep.person_id != other.person_id and {keep.kind, other.kind} != {Memo.Kind.NOTE}:
        raise errors.Conflict("person", "These memos are about different people.")
    if keep.status == Memo.Status.SUPERSEDED:
        raise errors.Conflict("status", "The memo to keep is superseded.")


def _take_over(keep: Memo, other: Memo) -> None:
    standing.record_merge(other)
    lifecycle.drop_conflicts(lifecycle.open_conflicts([other.pk]))
    # A message that anchors both counts once, but the history that we keep may quote its words.
    twice = keep.reinforcements.filter(message__reinforcements__memo=other)
    Reinforcement.objects.filter(pk__in=twice).update(shapes_text=True)
    other.reinforcements.filter(message__reinforcements__memo=keep).delete()
    other.reinforcements.filter(type=Reinforcement.Type.ORIGINAL).update(type="merge")
    other.reinforcements.update(memo=keep)
    watched = ThreadSubscription.objects.filter(memo=keep).values("thread")
    other.subscriptions.exclude(thread__in=watched).update(memo=keep)
    other.predecessors.update(superseded_by=keep)
    other.receipts.update(memo=keep)
    other.history.update(memo=keep)
    MemoChange.objects.filter(other=other).update(other=keep)
