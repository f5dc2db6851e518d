"""Store what time has done: archive the memos that expired, and close the loops that passed."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from core.models import Workspace
from memory import lifecycle, standing
from memory.history import Cause, record
from memory.locks import lock_memos
from memory.loops.timing import PASSES_AFTER, passed_at
from memory.models import Memo, MemoChange
from memory.models.memos import MemoQuerySet

# While a history loads, the message that moves an old appointment may be yet to come.
SETTLES_FOR = timedelta(minutes=10)


def expired(memos: MemoQuerySet) -> MemoQuerySet:
    return memos.active().filter(expires_at__lte=timezone.now())


def passed(memos: MemoQuerySet, *, settled_for: timedelta = SETTLES_FOR) -> list[Memo]:
    now = timezone.now()
    can_pass = Q(loop_type=Memo.LoopType.APPOINTMENT, repeat="") | Q(repeat__regex="COUNT|UNTIL")
    begun = memos.active().filter(
        can_pass,
        state=Memo.State.ACTIVE,
        due_at__lt=now - PASSES_AFTER,
        created_at__lte=now - settled_for,
    )
    return [memo for memo in begun.select_related("person").iterator() if passed_at(memo, now)]


@transaction.atomic
def end_if_over(*, memo_id: int) -> None:
    """It is judged again under its lock, since it may have been moved meanwhile."""
    now = timezone.now()
    for memo in lock_memos(Memo.objects.active().filter(pk=memo_id)):
        if memo.expires_at and memo.expires_at <= now:
            _archive(memo)
        elif memo.state == Memo.State.ACTIVE and (last_due := passed_at(memo, now)):
            _close(memo, last_due)


def _archive(memo: Memo) -> None:
    memo.status, memo.retired_at = Memo.Status.ARCHIVED, memo.expires_at
    lifecycle.save_measured(memo)
    standing.link_echoes(memo)
    record(memo, MemoChange.Action.ARCHIVED, Cause("It expired."))


def _close(memo: Memo, at: datetime) -> None:
    memo.state, memo.closed_at = Memo.State.DONE, at
    lifecycle.save_measured(memo)
    record(memo, MemoChange.Action.CLOSED, Cause("Its time has passed."))


def end_all_over(*, workspace: Workspace) -> None:
    """At once, where the worker would take some minutes."""
    memos = Memo.objects.filter(workspace=workspace)
    for memo in [*expired(memos), *passed(memos, settled_for=timedelta())]:
        end_if_over(memo_id=memo.pk)
