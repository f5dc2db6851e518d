from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from django.utils import timezone

from conversations.audiences import WORKSPACE, audience_of
from conversations.models import Audience
from conversations.services import ensure_people
from core.connections import release_connection
from core.errors import Clash, Invalid
from core.fallbacks import count_fallback
from core.llm import LlmError
from core.models import Workspace
from core.text import digest
from memory.capture import describe
from memory.evolution import Decision, Receipt, Said, evolve
from memory.loops.timing import first_due
from memory.models import Memo

MEMO_FIELDS = ("pinned", "metadata", "state", "scope", "expires_at")
ONLY_FOR = {
    "fact_type": [Memo.Kind.FACT],
    "loop_type": [Memo.Kind.OPEN_LOOP],
    "priority": [Memo.Kind.OPEN_LOOP],
    "repeat": [Memo.Kind.OPEN_LOOP],
    "state": [Memo.Kind.GOAL, Memo.Kind.OPEN_LOOP],
}


def write_memo(
    *,
    workspace: Workspace,
    text: str,
    person: str | None = None,
    audience: Sequence[str] | str | None = None,
    kind: str | None = None,
    at: datetime | None = None,
    id: str | None = None,
    source: str = Memo.Source.API,
    operator: str = "",
    **details: Any,
) -> Decision:
    """Put a statement through evolution. What `details` leave out is read from the text.

    They are fact_type, importance, confidence, topics, due_at, repeat, priority, loop_type, state,
    expires_at, pinned, scope and metadata.
    Call this outside any transaction, since it may wait for the LLM.
    """
    if not (person or audience):
        raise Invalid("person", "Name the memo's `person`, its `audience`, or both.")
    kind = kind or next((kinds[0] for name, kinds in ONLY_FOR.items() if details.get(name)), None)
    if kind:
        check_fields_suit(kind, details)
    receipt = Receipt(digest(id), digest(text, person, audience, kind, at, details)) if id else None
    if receipt and (repeat := _repeat(workspace, id, receipt)):
        return repeat
    subject = ensure_people(workspace=workspace, ids=[person])[person] if person else None
    at = at or timezone.now()
    release_connection()
    local = at.astimezone(subject.zone if subject else UTC)
    statement = describe(text, local, kind)
    if rule := details.get("repeat"):
        given = details.get("due_at")
        details["due_at"] = first_due(rule, due_at=given, usual=statement.due_at, at=local)
    elif "due_at" in details:
        details["repeat"] = ""
    memo_fields = {name: details.pop(name) for name in MEMO_FIELDS if name in details}
    said = Said(
        workspace=workspace,
        statement=replace(statement, **details),
        person=subject,
        audience=named_audience(workspace, audience or [person or ""]),
        at=at,
        receipt=receipt,
        operator=operator,
        memo_fields=memo_fields | {"source": source} | ({"external_id": id} if id else {}),
    )
    try:
        return evolve(said)
    except LlmError as error:
        count_fallback(workspace, step="judge", cause=str(error))
        return replace(evolve(said, local=True), degraded=("judge",))


def named_audience(workspace: Workspace, names: Sequence[str] | str) -> Audience:
    if names == WORKSPACE:
        return audience_of(workspace, None)
    return audience_of(workspace, ensure_people(workspace=workspace, ids=names).values())


def check_fields_suit(kind: str, fields: dict[str, Any]) -> None:
    for name, kinds in ONLY_FOR.items():
        if fields.get(name) and kind not in kinds:
            raise Invalid(name, f"Only a memo of kind {' or '.join(kinds)} has one.")


def _repeat(workspace: Workspace, id: str | None, receipt: Receipt) -> Decision | None:
    """Checked before anyone is created, so that a retry cannot bring back an erased person."""
    # The memo is read first: if a parallel write has made it, its receipt is there too.
    taken = workspace.memos.filter(external_id=id).exists()
    if (repeat := receipt.redeem(workspace)) is None and taken:
        raise Clash("id", f"Memo {id!r} exists with other content.")
    return repeat
