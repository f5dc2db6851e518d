"""Strength is a function of time. This only stores a sortable copy and archives the faded."""

from collections import Counter
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.models import Workspace
from core.policy.memos import MemosPolicy
from memory.history import Cause, record
from memory.lifecycle import times_stated
from memory.models import Memo, MemoChange
from memory.strength import decay_rate, support_of

BATCH = 500


def decay_workspace(*, workspace: Workspace, dry_run: bool = False) -> Counter[str]:
    """Counts of the memos `checked`, `changed` and `archived`."""
    now, counts, last = timezone.now(), Counter[str](), 0
    memos = workspace.memos.active().order_by("pk")
    while ids := list(memos.filter(pk__gt=last).values_list("pk", flat=True)[:BATCH]):
        counts += _decay(memos.filter(pk__in=ids), now, workspace.policy.memos, dry_run)
        last = ids[-1]
    return counts


@transaction.atomic
def _decay(
    memos: QuerySet[Memo], now: datetime, policy: MemosPolicy, dry_run: bool
) -> Counter[str]:
    # A locked memo is being reinforced, which measures it anyway.
    rows = list(memos.select_for_update(no_key=True, skip_locked=True).defer("text", "metadata"))
    threshold, changed, faded = policy.archive_below, [], []
    for memo in rows:
        new_rate = _take_rate(memo, policy)
        strength = memo.strength_at(now).value
        if strength < threshold and memo.can_be_archived:
            faded.append(memo)
        if new_rate or strength != memo.strength:
            memo.strength = strength
            changed.append(memo)
    if not dry_run:
        Memo.objects.bulk_update(changed, ["strength", "decay_rate", "support"])
        Memo.objects.filter(pk__in=[memo.pk for memo in faded]).update(status=Memo.Status.ARCHIVED)
        for memo in faded:
            cause = Cause(f"Its strength fell to {memo.strength:.3f}, under {threshold}.")
            record(memo, MemoChange.Action.ARCHIVED, cause)
    return Counter(checked=len(rows), changed=len(changed), archived=len(faded))


def _take_rate(memo: Memo, policy: MemosPolicy) -> bool:
    """Whether the policy has changed its rate since it was last saved."""
    rate = decay_rate(
        kind=memo.kind,
        fact_type=memo.fact_type,
        state=memo.state,
        pinned=memo.pinned,
        policy=policy,
    )
    if rate == memo.decay_rate:
        return False
    memo.decay_rate, memo.support = rate, support_of(times_stated(memo), rate)
    return True
