"""Strength is a function of time. This only stores a sortable copy and archives the faded."""

from collections import Counter
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.models import Workspace
from memory.history import Cause, record
from memory.models import Memo, MemoChange

BATCH = 500


def decay_workspace(*, workspace: Workspace, dry_run: bool = False) -> Counter[str]:
    """Counts of the memos `checked`, `changed` and `archived`."""
    now, counts, last = timezone.now(), Counter[str](), 0
    memos = workspace.memos.active().order_by("pk")
    while ids := list(memos.filter(pk__gt=last).values_list("pk", flat=True)[:BATCH]):
        threshold = workspace.policy.memos.archive_below
        counts += _decay(memos.filter(pk__in=ids), now, threshold, dry_run)
        last = ids[-1]
    return counts


@transaction.atomic
def _decay(memos: QuerySet[Memo], now: datetime, threshold: float, dry_run: bool) -> Counter[str]:
    # A locked memo is being reinforced, which measures it anyway.
    rows = list(memos.select_for_update(no_key=True, skip_locked=True).defer("text", "metadata"))
    changed, faded = [], []
    for memo in rows:
        strength = memo.strength_at(now).value
        if strength < threshold and memo.can_be_archived:
            faded.append(memo)
        if strength != memo.strength:
            memo.strength = strength
            changed.append(memo)
    if not dry_run:
        Memo.objects.bulk_update(changed, ["strength"])
        Memo.objects.filter(pk__in=[memo.pk for memo in faded]).update(status=Memo.Status.ARCHIVED)
        for memo in faded:
            cause = Cause(f"Its strength fell to {memo.strength:.3f}, under {threshold}.")
            record(memo, MemoChange.Action.ARCHIVED, cause)
    return Counter(checked=len(rows), changed=len(changed), archived=len(faded))
