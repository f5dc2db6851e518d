"""An operator's corrections to what evolution decided."""

from typing import Any, Literal

from django.db import transaction
from django.utils import timezone

from core import errors
from memory import lifecycle
from memory.history import Cause, record
from memory.locks import lock_memos
from memory.models import Conflict, Memo, MemoChange
from memory.services.update_memo import locked


@transaction.atomic
def undo_supersession(*, memo: Memo, operator: str = "") -> Memo:
    """It holds again beside its successor, and restating either leaves the other alone."""
    memo = locked(memo)
    if memo.status != Memo.Status.SUPERSEDED:
        raise errors.Clash("status", "This memo is not superseded.")
    cause = Cause("Its supersession was undone.", operator=operator)
    lifecycle.reinstate(memo, cause, beside=memo.superseded_by)
    return memo


@transaction.atomic
def resolve_conflict(
    *,
    conflict: Conflict,
    keep: Literal["older", "newer", "both"],
    share: bool = True,
    operator: str = "",
) -> None:
    """The memo that is kept takes the other's pin, due time and, with `share`, its readers."""
    lock_memos(Memo.objects.filter(pk__in=[conflict.older_id, conflict.newer_id]))
    unresolved = Conflict.objects.filter(pk=conflict.pk, resolved_at=None)
    if not unresolved.update(resolved_at=timezone.now()):
        raise errors.Clash("conflict", "It has already been resolved.")
    lifecycle.return_confidence(conflict)
    older, newer = locked(conflict.older), locked(conflict.newer)
    winner, loser = (older, newer) if keep == "older" else (newer, older)
    gains = {} if keep == "both" else inheritance(winner, loser, share=share)
    for name, value in gains.items():
        setattr(winner, name, value)
    lifecycle.fit_to_kind(winner)
    cause = Cause("Kept both." if keep == "both" else f"Kept the {keep}.", operator=operator)
    for memo, other in ((older, newer), (newer, older)):
        lifecycle.save_measured(memo)
        record(memo, MemoChange.Action.RESOLVED, cause, other=other)
        # The other's message may be linked to it too, and this verdict is on those words.
        links = memo.later_links.filter(dismissed_at=None, message__reinforcements__memo=other)
        links.update(dismissed_at=timezone.now())
    if gains:
        lifecycle.announce(winner)
    if keep != "both":
        # The link would tell the loser's audience of a memo that they may not see.
        by = winner if winner.audience.covers(loser.audience) else None
        lifecycle.supersede(loser, by=by, at=max(newer.held_from, loser.held_from), cause=cause)


def inheritance(winner: Memo, loser: Memo, *, share: bool = True) -> dict[str, Any]:
    """The fields that `winner` would take over. Raises if it cannot be the one that holds."""
    if not lifecycle.holds(winner):
        raise errors.Clash("status", "That memo is archived. Restore it before you keep it.")
    gains: dict[str, Any] = {}
    if not lifecycle.holds(loser):
        return gains
    if loser.pinned and not winner.pinned:
        gains["pinned"] = True
    # A due time tells of its memo, so it goes to nobody who could not see that.
    is_due = loser.due_at and loser.state == Memo.State.ACTIVE
    if is_due and not winner.due_at and loser.audience.covers(winner.audience):
        names = ("kind", "loop_type", "priority", "due_at", "repeat")
        gains |= {name: getattr(loser, name) for name in names}
    is_wider = loser.audience != winner.audience and loser.audience.covers(winner.audience)
    if share and loser.is_shared and is_wider:
        gains["audience"] = loser.audience
    return gains
