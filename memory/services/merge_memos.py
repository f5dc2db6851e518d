"""Make one memo of several that say the same."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from core.errors import Clash
from memory import lifecycle, standing
from memory.history import Cause, record
from memory.locks import lock_memos
from memory.loops.timing import as_of
from memory.models import Memo, MemoChange, Reinforcement, ThreadSubscription
from memory.services.update_memo import locked


@transaction.atomic
def merge_memos(*, keep: Memo, others: Iterable[Memo], operator: str = "") -> Memo:
    """`keep` takes over the others' reinforcements and history, and they are gone."""
    memos = lock_memos(Memo.objects.filter(pk__in=[keep.pk, *(memo.pk for memo in others)]))
    keep = locked(keep)
    others = [memo for memo in memos if memo != keep]
    gains = merge_gains(keep, others)
    for other in others:
        _take_over(keep, other)
        cause = Cause("Merged on request.", operator=operator)
        record(keep, MemoChange.Action.MERGED, cause, old_text=other.text)
        other.delete()
    keep.refresh_from_db(fields=["confidence"])
    vars(keep).update(gains)
    lifecycle.save_measured(keep)
    if "due_at" in gains:
        lifecycle.announce(keep)
    return keep


def merge_gains(keep: Memo, others: Sequence[Memo]) -> dict[str, Any]:
    """The fields of `keep` that the merge would change. Raises if it would lose something."""
    if not lifecycle.holds(keep):
        raise Clash("status", "The memo to keep is superseded or archived. Keep another.")
    for other in others:
        check_mergeable(keep, other)
    # What has ended brings its sources along, and nothing that was set on it.
    held = [keep, *filter(lifecycle.holds, others)]
    expiries = [memo.expires_at for memo in held]
    fields = {
        "pinned": any(memo.pinned for memo in held),
        "importance": max(memo.importance for memo in held),
        "expires_at": max(filter(None, expiries)) if all(expiries) else None,
        "metadata": {k: v for memo in (*others, keep) for k, v in memo.metadata.items()},
        **_schedule(held),
    }
    return {name: value for name, value in fields.items() if value != getattr(keep, name)}


def check_mergeable(keep: Memo, other: Memo) -> None:
    kinds = {keep.kind, other.kind}
    if (keep.audience_id, keep.source_audience_id) != (other.audience_id, other.source_audience_id):
        raise Clash("audience", "Memos merge only within one audience.")
    if keep.scope != other.scope:
        raise Clash("scope", "Memos merge only within one scope.")
    if keep.person_id != other.person_id and kinds != {Memo.Kind.NOTE}:
        raise Clash("person", "These memos are about different people.")
    if len(kinds) > 1 and not kinds <= lifecycle.PLAIN_KINDS:
        names = " and ".join(sorted(kind.replace("_", " ") for kind in kinds))
        raise Clash("kind", f"The kinds differ ({names}), and merging would lose one of them.")
    if (keep.state, other.state) == (Memo.State.DONE, Memo.State.ACTIVE) and lifecycle.holds(other):
        raise Clash("state", "The memo to keep is done, and another is still open.")


def _schedule(memos: Sequence[Memo]) -> dict[str, Any]:
    timed = [memo for memo in memos if memo.due_at and memo.state == memos[0].state]
    now = timezone.now()
    if len({(as_of(memo, now).due_at, memo.repeat) for memo in timed}) > 1:
        raise Clash("due_at", "They are due at different times. Edit or archive one first.")
    return {"due_at": timed[0].due_at, "repeat": timed[0].repeat} if timed else {}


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
    if lifecycle.holds(other):
        other.later_links.exclude(message__in=keep.later_links.values("message")).update(memo=keep)
    other.predecessors.update(superseded_by=keep)
    other.receipts.update(memo=keep)
    other.history.update(memo=keep)
    MemoChange.objects.filter(other=other).update(other=keep)
