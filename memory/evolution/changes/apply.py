"""Carries out what was found about a message. Each step is safe to run again."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction

from conversations.locks import lock_sources
from conversations.models import Message
from memory import lifecycle
from memory.capture import states_secret
from memory.evolution.anchoring import create_memo
from memory.evolution.changes.findings import Finding, Outcome
from memory.evolution.changes.successors import (
    captured_successor,
    lacks_successor,
    new_successor,
    was_corrected,
)
from memory.evolution.commit import keep_as_fact
from memory.evolution.encoding import Encoding, encode
from memory.evolution.said import Said
from memory.history import Cause, record
from memory.locks import lock_audience, lock_memos
from memory.models import LaterLink, Memo, MemoChange

REASONS = {
    Outcome.REPLACE: "A later message says that this has changed.",
    Outcome.CLOSE: "A message said that it is over.",
    Outcome.RETRACT: "A later message says that this is wrong.",
}


def apply_findings(message: Message, findings: Iterable[Finding]) -> list[Memo]:
    """Returns the memos that it made."""
    made = []
    for finding in findings:
        memo, text = finding.pair.memo, finding.pair.passage.text
        if states_secret(text) or states_secret(f"{memo.text} {text}"):
            continue
        if finding.outcome is Outcome.REPLACE and was_corrected(message, text):
            continue
        is_unclear = finding.outcome is Outcome.REPLACE and lacks_successor(finding.pair, message)
        if is_unclear or not _may_end(memo, message, finding.outcome):
            link(memo, message, text, finding.confidence)
            continue
        cause = Cause(
            REASONS[finding.outcome],
            message=message,
            confidence=finding.confidence,
            llm_verified=finding.llm_verified,
        )
        if finding.outcome is Outcome.REPLACE:
            made += replace_memo(memo, message, text, cause)
        else:
            _end(memo, message, finding.outcome, cause)
    return made


@transaction.atomic
def link(
    memo: Memo, message: Message, text: str, confidence: float, *, to_forget: bool = False
) -> None:
    if lock_sources(message) and _still_held(memo, message):
        fields = {"text": text, "confidence": confidence, "asks_to_forget": to_forget}
        LaterLink.objects.get_or_create(memo=memo, message=message, defaults=fields)


def replace_memo(memo: Memo, message: Message, text: str, cause: Cause) -> list[Memo]:
    """Supersede it by a memo of this message, made from `text` if need be. Returns any made."""
    captured = captured_successor(memo, message, text)
    said = None if captured else new_successor(memo, message, text)
    encoding = encode(said.statement.text) if said else None
    with transaction.atomic():
        if not lock_sources(message, *(said.leans_on if said else ())):
            return []
        lock_audience(memo.audience)
        if not (held := _still_held(memo, message)):
            return []
        successor, is_new = _successor(message, captured, said, encoding, cause)
        if successor:
            lifecycle.supersede(held, by=successor, at=message.at, cause=cause)
            keep_as_fact(successor, held)
    return [successor] if successor and is_new else []


def _successor(
    message: Message,
    captured: Memo | None,
    said: Said | None,
    encoding: Encoding | None,
    cause: Cause,
) -> tuple[Memo | None, bool]:
    own = Memo.objects.filter(reinforcements__message=message)
    if not (said and encoding):
        return next(iter(lock_memos(own.filter(pk=captured.pk if captured else 0))), None), False
    if twins := lock_memos(own.filter(text=said.statement.text)):
        return twins[0], False
    memo = create_memo(said, encoding)
    record(memo, MemoChange.Action.CREATED, replace(cause, reasoning="It reports a change."))
    return memo, True


@transaction.atomic
def _end(memo: Memo, message: Message, outcome: Outcome, cause: Cause) -> None:
    if not (lock_sources(message) and (held := _still_held(memo, message))):
        return
    if outcome is Outcome.CLOSE:
        lifecycle.close_by_conversation(held, message.at, cause)
    else:
        record(held, MemoChange.Action.DENIED, cause)
        lifecycle.supersede(held, by=None, at=message.at, cause=cause)


def _may_end(memo: Memo, message: Message, outcome: Outcome) -> bool:
    # Its other readers must not notice words that they may not see.
    if outcome is Outcome.LINK or memo.pinned or not message.audience.covers(memo.audience):
        return False
    return outcome is Outcome.CLOSE or (memo.scope == message.scope and not memo.is_protected)


def _still_held(memo: Memo, message: Message) -> Memo | None:
    """The memo, locked, if it is as it was judged and the message has not become its source."""
    unchanged = Memo.objects.active().filter(
        pk=memo.pk,
        text=memo.text,
        pinned=memo.pinned,
        audience=memo.audience_id,
        last_reinforced_at__lte=message.at,
    )
    return next(iter(lock_memos(unchanged.exclude(reinforcements__message=message))), None)
