"""Memos and their history in the shapes that mem0's client returns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Max, Q, prefetch_related_objects
from django.template.loader import render_to_string

from conversations.audiences import Readers
from conversations.models import Audience
from memory.api.serializers import represent_memos
from memory.models import Memo, MemoChange, Reinforcement
from memory.selectors import chain_of, history_of
from protocols.mem0.selection import RUN

REWORDED = (MemoChange.Action.EDITED, MemoChange.Action.REVISED)


def as_memories(memos: Iterable[Memo], readers: Readers | None) -> list[dict[str, Any]]:
    memos = list(memos)
    prefetch_related_objects(memos, "person")
    sent = _sent_with(memos, readers)
    edits = MemoChange.objects.filter(memo__in=memos, action=MemoChange.Action.EDITED)
    edited = dict(edits.values_list("memo").annotate(Max("at")))
    later = {shown["id"]: shown["later"] for shown in represent_memos(memos, readers)}
    memories = []
    for memo in memos:
        metadata = sent[memo.pk] | memo.metadata
        memories.append(
            {
                "id": memo.external_id,
                "memory": memo.text,
                "user_id": memo.person and memo.person.external_id,
                "agent_id": memo.scope or None,
                "run_id": metadata.pop(RUN, None),
                "metadata": metadata or None,
                "categories": [memo.kind, *filter(None, [memo.fact_type])],
                "created_at": memo.held_from,
                "updated_at": max(memo.last_reinforced_at, edited.get(memo.pk, memo.held_from)),
                "expiration_date": memo.expires_at and memo.expires_at.date(),
                "later": later.get(memo.external_id, []),
            }
        )
    return memories


def with_later_words(memory: dict[str, Any]) -> str:
    """Frameworks put only a result's `memory` into their prompts, so a doubt has to be in it."""
    if not memory["later"]:
        return str(memory["memory"])
    return render_to_string("prompts/mem0_memory.txt", memory).strip()


def as_history(memo: Memo, readers: Readers | None) -> list[dict[str, Any]]:
    """mem0 changes a memory in place, so the memos that replaced each other are one history."""
    entries: list[dict[str, Any]] = []
    for version in chain_of(memo, readers):
        for text, at in _wordings(version, readers):
            entries.append(
                {
                    "id": f"{memo.external_id}-{len(entries) + 1}",
                    "memory_id": version.external_id,
                    "event": "UPDATE" if entries else "ADD",
                    "old_memory": entries[-1]["new_memory"] if entries else None,
                    "new_memory": text,
                    "user_id": version.person and version.person.external_id,
                    "created_at": at,
                    "updated_at": at,
                }
            )
    return entries


def _wordings(memo: Memo, readers: Readers | None) -> Iterator[tuple[str, Any]]:
    since = memo.held_from
    changes = history_of(memo, readers).filter(action__in=REWORDED).exclude(old_text="")
    for change in changes.order_by("pk"):
        yield change.old_text, since
        since = change.at
    yield memo.text, since


def _sent_with(memos: list[Memo], readers: Readers | None) -> dict[int, dict[str, Any]]:
    """The metadata and the run of each memo's messages. Later ones win."""
    seen = Q(message__audience__in=Audience.objects.visible_to(readers)) if readers else Q()
    sources = Reinforcement.objects.filter(seen, memo__in=memos, message__isnull=False)
    rows = sources.order_by("said_at", "pk").values_list(
        "memo", "message__metadata", "message__session__external_id"
    )
    sent: dict[int, dict[str, Any]] = defaultdict(dict)
    for memo, metadata, session in rows:
        sent[memo] |= metadata | {RUN: session}
    return sent
