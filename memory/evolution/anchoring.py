"""Attach a statement to a memo: a new one, or one that it repeats."""

from dataclasses import replace

from memory import lifecycle
from memory.evolution.encoding import Encoding
from memory.evolution.plan import Match
from memory.evolution.said import Said
from memory.history import Cause, record
from memory.models import AnchorVector, Memo, MemoChange, Reinforcement
from memory.subscriptions import subscribe_memo

STATEMENT_FIELDS = (
    "text",
    "kind",
    "fact_type",
    "importance",
    "confidence",
    "due_at",
    "repeat",
    "priority",
    "loop_type",
)


def create_memo(said: Said, encoding: Encoding) -> Memo:
    memo = Memo(
        workspace=said.workspace,
        person=said.person,
        audience=said.audience,
        source_audience=said.audience,
        topics=list(said.statement.topics),
        attribute_keys=encoding.keys,
        held_from=said.at,
        last_reinforced_at=said.at,
        **{name: getattr(said.statement, name) for name in STATEMENT_FIELDS},
        **said.memo_fields | {"scope": said.scope},
    )
    lifecycle.fit_to_kind(memo)
    memo.closed_at = said.at if memo.state == Memo.State.DONE else None
    lifecycle.save_measured(memo, [(said.at, 1.0)])
    _anchor(memo, said, encoding, type=Reinforcement.Type.ORIGINAL, shapes_text=True)
    lifecycle.announce(memo)
    return memo


def reinforce(memo: Memo, said: Said, encoding: Encoding, match: Match, cause: Cause) -> None:
    revised = match.judgement.revised_text if match.judgement.revised_text != memo.text else ""
    types = Reinforcement.Type
    _anchor(
        memo,
        said,
        encoding,
        type=types.THREAD_UPDATE if said.in_thread else types.MERGE,
        similarity=match.similarity,
        llm_verified=cause.llm_verified,
        # A write's metadata joins the memo too, and has to leave with it.
        shapes_text=bool(revised or said.memo_fields.get("metadata")),
    )
    record(memo, MemoChange.Action.REINFORCED, cause)
    dates = memo.due_at, memo.held_from
    _absorb(memo, said)
    if revised:
        record(memo, MemoChange.Action.REVISED, cause, old_text=memo.text)
        memo.text = revised
        memo.topics = list(dict.fromkeys([*memo.topics, *said.statement.topics]))
        memo.attribute_keys = sorted({*memo.attribute_keys, *encoding.keys})
    if memo.status == Memo.Status.ARCHIVED:
        memo.status = Memo.Status.ACTIVE
        record(memo, MemoChange.Action.RESTORED, replace(cause, reasoning="It was said again."))
    lifecycle.save_measured(memo)
    if revised or dates != (memo.due_at, memo.held_from):
        lifecycle.announce(memo)


def _absorb(memo: Memo, said: Said) -> None:
    """Keep whatever the new statement knows that the memo did not."""
    statement, fields = said.statement, said.memo_fields
    memo.importance = max(memo.importance, statement.importance)
    if not memo.due_at:
        memo.due_at, memo.repeat = statement.due_at, statement.repeat
    # Saying it again can put an expiry off, and never brings one on.
    if memo.expires_at and (expires_at := fields.get("expires_at")):
        memo.expires_at = max(memo.expires_at, expires_at)
    elif memo.expires_at and memo.expires_at <= said.at:
        memo.expires_at = None
    memo.pinned |= fields.get("pinned", False)
    memo.metadata |= fields.get("metadata", {})
    if statement.kind == Memo.Kind.FACT and not (said.message or memo.is_protected):
        memo.kind = statement.kind
    if memo.fact_type in ("", Memo.FactType.OTHER) or statement.fact_type == Memo.FactType.HEALTH:
        memo.fact_type = statement.fact_type or memo.fact_type
    if fields.get("state") == Memo.State.DONE and memo.state == Memo.State.ACTIVE:
        memo.state, memo.closed_at = Memo.State.DONE, said.at
        record(memo, MemoChange.Action.CLOSED, Cause("It was written as done."))
    lifecycle.fit_to_kind(memo)


def _anchor(memo: Memo, said: Said, encoding: Encoding, **fields: object) -> None:
    anchor = Reinforcement.objects.create(
        memo=memo,
        statement=said.statement.text,
        person=said.person,
        message=said.message,
        said_at=said.at,
        metadata=said.memo_fields.get("metadata"),
        topics=list(said.statement.topics),
        attribute_keys=encoding.keys,
        **fields,
    )
    anchor.leans_on.add(*said.leans_on)
    AnchorVector.objects.create(
        reinforcement=anchor, model=encoding.model, embedding=encoding.vector
    )
    if said.message:
        subscribe_memo(memo, said.message)
