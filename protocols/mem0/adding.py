"""`add`: messages to capture from or, with `infer=False`, memos to write as they are."""

from dataclasses import replace
from typing import Any

from conversations.audiences import WORKSPACE
from conversations.services import NewMessage, private_session, store_messages
from core.errors import Invalid, Unavailable
from core.jobs import Priority
from core.jobs.waiting import wait_for_jobs
from memory.models import Memo, Reinforcement
from memory.services import write_memo
from protocols.mem0.selection import RUN, Mem0Selection

STALLED = "It is stored, but background work has stalled. See /api/v1/status/."

#: Each memo, and whether it is new.
Added = dict[Memo, bool]


def add_messages(to: Mem0Selection, messages: list[NewMessage], options: dict[str, Any]) -> Added:
    workspace = to.key.workspace
    if to.person is None:
        raise Invalid(
            "user_id", "Memories are drawn from a user's words. Name one, or infer=False."
        )
    if "expiration_date" in options:
        raise Invalid("expiration_date", "It is supported only with infer=False.")
    metadata, at = options.get("metadata", {}), options.get("timestamp")
    session = to.session or private_session(workspace=workspace, person=to.person, scope=to.scope)
    stored = store_messages(
        workspace=workspace,
        session=session,
        messages=[
            replace(m, scope=m.scope or to.scope, metadata=metadata | m.metadata, at=m.at or at)
            for m in messages
        ],
    )
    _wait(to, stored.priority)
    current = Memo.objects.visible_to(to.readers).filter(held_until=None)
    anchors = Reinforcement.objects.filter(message__in=stored.created, memo__in=current)
    added: Added = {}
    for anchor in anchors.select_related("memo").order_by("pk"):
        added.setdefault(anchor.memo, anchor.type == Reinforcement.Type.ORIGINAL)
    return added


def add_memos(to: Mem0Selection, messages: list[NewMessage], options: dict[str, Any]) -> Added:
    workspace = to.key.workspace
    texts = [message.text for message in messages if message.role != "system"]
    if any(len(text) > workspace.policy.limits.memo_characters for text in texts):
        limit = workspace.policy.limits.memo_characters
        raise Invalid("messages", f"With infer=False, each has at most {limit} characters.")
    added: Added = {}
    for text in texts:
        decision = write_memo(
            workspace=workspace,
            text=text,
            person=to.person,
            audience=None if to.person else WORKSPACE,
            scope=to.scope,
            at=options.get("timestamp"),
            expires_at=options.get("expiration_date"),
            metadata=options.get("metadata", {}) | ({RUN: to.session} if to.session else {}),
        )
        if decision.memo:
            added.setdefault(decision.memo, decision.action != "reinforce")
    _wait(to, Priority.LIVE)
    return added


def _wait(to: Mem0Selection, priority: int) -> None:
    if not wait_for_jobs(to.key.workspace, priority=priority):
        raise Unavailable(STALLED)
