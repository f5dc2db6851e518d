"""Mend what the first release left wrong, in its databases and in its exports.

A migration calls this too, so it takes its models from `apps`, uses none of their methods, and
must keep to the fields that they had then. Running it again changes nothing.
"""

from typing import Any

from django.db.models import F, Q

from memory.history import WIPED

UNSHARED = "It was no longer shared, since it had been rebuilt from a private source."


def repair_memos(apps: Any, **scope: Any) -> None:
    memos = apps.get_model("memory", "Memo").objects.filter(**scope)
    history = apps.get_model("memory", "MemoChange").objects.filter(memo__in=memos)
    _delete_deserted(memos, history)
    _unshare_reverted(apps, memos, history)
    _record_edits(memos, history)
    _record_archiving(history)


def _delete_deserted(memos: Any, history: Any) -> None:
    """Erasure left those that had no subject. A source audience of nobody is a person's export."""
    erased = Q(audience__people__isnull=False, audience__names=[])
    deserted = memos.filter(
        erased | Q(source_audience__people__len__gt=0, source_audience__names=[])
    )
    history.filter(other__in=deserted).update(reasoning=WIPED, old_text="")
    deserted.delete()


def _unshare_reverted(apps: Any, memos: Any, history: Any) -> None:
    """Rebuilding wiped the entry about sharing, so nobody has shared the words that it has now."""
    edits = history.filter(action="edited")
    approved = edits.filter(Q(reasoning__contains="audience") | Q(reasoning__contains="text"))
    reverted = (
        memos.exclude(audience=F("source_audience"))
        .filter(pk__in=history.filter(action="rebuilt").values("memo"))
        .filter(pk__in=edits.filter(reasoning=WIPED).values("memo"))
        .exclude(pk__in=approved.values("memo"))
    )
    for memo in reverted:
        audience = memo.source_audience_id
        memos.filter(pk=memo.pk).update(audience=audience)
        for index in ("MemoEntry", "MemoPosting", "MemoVector"):
            apps.get_model("memory", index).objects.filter(memo=memo).update(audience=audience)
        memo.history.create(workspace_id=memo.workspace_id, action="rebuilt", reasoning=UNSHARED)


def _record_edits(memos: Any, history: Any) -> None:
    edits = history.filter(action="edited").exclude(old_text="")
    unrecorded = memos.filter(pk__in=edits.values("memo")).exclude(reinforcements__type="edit")
    for memo in unrecorded.iterator():
        edit = edits.filter(memo=memo).latest("at", "pk")
        revision = memo.history.filter(action="revised", at__gt=edit.at).order_by("at").first()
        text = (revision and revision.old_text) or memo.text
        earlier = memo.reinforcements.filter(said_at__lte=edit.at).exclude(statement=text)
        earlier.update(outdated_at=edit.at, outdated_by="edit")
        memo.reinforcements.create(
            type="edit",
            statement=text,
            person_id=memo.person_id,
            said_at=edit.at,
            shapes_text=True,
            topics=[] if revision else memo.topics,
            attribute_keys=[] if revision else memo.attribute_keys,
        )


def _record_archiving(history: Any) -> None:
    entries = history.filter(action="archived", memo__status="archived", memo__retired_at=None)
    latest = entries.order_by("memo", "-at").distinct("memo").select_related("memo")
    for entry in latest.iterator():
        if entry.operator or entry.reasoning == "On request.":
            entry.memo.retired_at = entry.at
            entry.memo.save(update_fields=["retired_at"])
