from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from conversations.audiences import intersection
from conversations.models import Audience
from conversations.services import withhold_messages
from core.errors import Clash, Invalid, NotFound
from memory import lifecycle, standing
from memory.capture import describe
from memory.evolution.judge import attribute_keys
from memory.history import Cause, record
from memory.locks import lock_memos
from memory.loops.edits import schedule_after
from memory.loops.timing import rescheduled
from memory.models import Memo, MemoChange
from memory.services.write_memo import check_fields_suit, named_audience
from memory.withholding import repeats_of_memo, seen_beyond

Change = MemoChange.Action
PINNED, UNPINNED = "Pinned.", "Unpinned."


def update_memo(
    *,
    memo: Memo,
    operator: str = "",
    audience: Sequence[str] | str | None = None,
    status: str | None = None,
    **changes: Any,
) -> Memo:
    """Takes text, topics, kind, fact_type, importance, confidence, state, due_at, priority,
    repeat, expires_at, loop_type, pinned, scope and metadata. `audience` shares or unshares it."""
    check_fields_suit(changes.get("kind", memo.kind), changes)
    keys = None
    if (text := changes.get("text", memo.text)) != memo.text:
        keys = sorted(attribute_keys(text))
        changes.setdefault("topics", list(describe(text, memo.held_from, memo.kind).topics))
        is_loop = changes.get("kind", memo.kind) == Memo.Kind.OPEN_LOOP
        if is_loop and changes.keys().isdisjoint({"due_at", "repeat"}):
            changes |= schedule_after(memo, text, timezone.now())
    with transaction.atomic():
        memo = locked(memo)
        memo.attribute_keys = memo.attribute_keys if keys is None else keys
        changes |= rescheduled(memo, changes, timezone.now())
        _edit(memo, changes, audience, operator)
        if status == Memo.Status.ARCHIVED:
            return archive_memo(memo=memo, operator=operator)
        if status == Memo.Status.ACTIVE or (changes.get("pinned") and memo.status == "archived"):
            return restore_memo(memo=memo, operator=operator)
    return memo


@transaction.atomic
def archive_memo(*, memo: Memo, operator: str = "") -> Memo:
    return _move(locked(memo), Memo.Status.ARCHIVED, Change.ARCHIVED, operator)


@transaction.atomic
def restore_memo(*, memo: Memo, operator: str = "") -> Memo:
    """Its idle time starts again, or the next decay would archive it at once."""
    memo = locked(memo)
    memo.refreshed_at = timezone.now()
    if memo.expires_at and memo.expires_at <= memo.refreshed_at:
        memo.expires_at = None
        if memo.status == Memo.Status.ACTIVE:
            memo.status = Memo.Status.ARCHIVED  # As the job was about to store.
    return _move(memo, Memo.Status.ACTIVE, Change.RESTORED, operator)


@transaction.atomic
def mark_helpful(*, memos: Iterable[Memo], at: datetime) -> None:
    for memo in lock_memos(Memo.objects.filter(pk__in=[memo.pk for memo in memos])):
        memo.refreshed_at = max(memo.refreshed_at or at, at)
        memo.strength = memo.strength_at(timezone.now()).value
        memo.save(update_fields=["refreshed_at", "strength"])


def locked(memo: Memo) -> Memo:
    if rows := lock_memos(Memo.objects.filter(pk=memo.pk)):
        return rows[0]
    raise NotFound("memo", f"There is no memo {memo.external_id!r}.")


def _edit(
    memo: Memo, changes: dict[str, Any], audience: Sequence[str] | str | None, operator: str
) -> None:
    old_text = memo.text
    changed = [name for name, value in changes.items() if getattr(memo, name) != value]
    if "pinned" in changed and changes["pinned"] and memo.status == Memo.Status.SUPERSEDED:
        raise Clash("pinned", "A superseded memo is in no prompt, so it cannot be pinned.")
    if "text" in changed and memo.is_shared:
        _withhold_beyond(memo, memo.source_audience)
    for name in changed:
        setattr(memo, name, changes[name])
    if audience and _share(memo, audience):
        changed.append("audience")
    if not changed:
        return
    if "metadata" in changed:
        memo.reinforcements.update(metadata=None)  # A filter finds it by what was set last.
    lifecycle.fit_to_kind(memo)
    if "state" in changed and memo.state == Memo.State.DONE:
        memo.closed_at = timezone.now()
    memo.edited_by_operator |= bool(operator) and "text" in changed
    if "text" in changed:
        standing.record_edit(memo)
    lifecycle.save_measured(memo)
    cause = Cause(_reason(memo, changed), operator=operator)
    record(memo, _action(memo, changed), cause, old_text=old_text if "text" in changed else "")
    if not {"text", "topics", "audience", "due_at"}.isdisjoint(changed):
        lifecycle.announce(memo)


def _reason(memo: Memo, changed: list[str]) -> str:
    names = [name.replace("_", " ") for name in changed if name != "pinned"]
    parts = [f"Changed: {', '.join(names)}."] if names else []
    if "pinned" in changed:
        parts.append(PINNED if memo.pinned else UNPINNED)
    return " ".join(parts)


def _action(memo: Memo, changed: list[str]) -> str:
    if changed == ["state"]:
        return Change.CLOSED if memo.state == Memo.State.DONE else Change.REOPENED
    return Change.EDITED


def _share(memo: Memo, names: Sequence[str] | str) -> bool:
    """Its sources and history stay with those who could see them and can still see the memo."""
    audience = named_audience(memo.workspace, names)
    if audience == memo.audience:
        return False
    if not audience.covers(memo.audience):
        _withhold_beyond(memo, audience)
    memo.audience, memo.source_audience = audience, intersection(memo.source_audience, audience)
    if memo.source_audience.people == []:
        raise Invalid("audience", "It must keep at least one of those whom the memo came from.")
    return True


def _withhold_beyond(memo: Memo, audience: Audience) -> None:
    """Others are losing sight of these words, which the assistant may have repeated to them."""
    withhold_messages(workspace=memo.workspace, ids=seen_beyond(repeats_of_memo(memo), audience))


def _move(memo: Memo, status: str, action: str, operator: str) -> Memo:
    if memo.status == Memo.Status.SUPERSEDED:
        raise Clash("status", "A superseded memo is neither archived nor restored.")
    # One that has faded is archived already, but still true.
    if memo.status != status or (status == Memo.Status.ARCHIVED and not memo.retired_at):
        memo.status = status
        memo.retired_at = timezone.now() if status == Memo.Status.ARCHIVED else None
        lifecycle.save_measured(memo)
        standing.link_echoes(memo)
        record(memo, action, Cause("On request.", operator=operator))
    return memo
