"""Judge a reply, once, against the memos that watch its thread."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from conversations.locks import lock_sources
from conversations.models import Message
from memory.capture import Statement, describe, states_secret
from memory.evolution.candidates import claim_of, match
from memory.evolution.changes.passages import COMMON_KINDS
from memory.evolution.commit import commit
from memory.evolution.encoding import Encoding, encode
from memory.evolution.judge import Claim, Judgement, Verdict, judge_reply
from memory.evolution.plan import SAME, plan_for
from memory.evolution.said import Said
from memory.locks import lock_audience, lock_memos
from memory.models import Capture, Memo, ThreadSubscription
from memory.subscriptions import subscribe_thread


@dataclass(frozen=True)
class Response:
    """What a reply says about one memo."""

    judgement: Judgement
    statement: Statement
    encoding: Encoding


def follow_thread(reply: Message, *, changed: Collection[Memo] = ()) -> bool:
    """False if the reply is about none of the memos, and so is still to be captured.

    It may have `changed` some of them, and then neither confirms them nor adds to them.
    """
    assert reply.session
    subscribe_thread(reply.session)
    responses: dict[tuple[int, str], Response | None] = {}
    while True:
        with transaction.atomic():
            if not lock_sources(reply) or Capture.objects.filter(message=reply).exists():
                return True
            lock_audience(reply.audience)
            memos = _watching(reply)
            unread = [memo for memo in memos if (memo.pk, memo.text) not in responses]
            if not unread:
                counted = [_apply(reply, memo, responses[memo.pk, memo.text]) for memo in memos]
                _advance_cursors(reply)
                if any(counted):
                    Capture.objects.create(message=reply)
                return any(counted)
        claim = Claim(reply.text, Memo.Kind.NOTE, reply.at)
        verdicts = judge_reply(reply.workspace, claim, [claim_of(memo) for memo in unread])
        for memo, judgement in zip(unread, verdicts, strict=True):
            counts = memo not in changed or judgement.verdict is Verdict.CONTRADICTS
            responses[memo.pk, memo.text] = _read(reply, memo, judgement) if counts else None


def _watching(reply: Message) -> list[Memo]:
    memos = Memo.objects.filter(
        Q(person=reply.person) | Q(kind__in=COMMON_KINDS),
        subscriptions__thread=reply.session,
        source_audience=reply.audience,
        scope=reply.scope,
        held_until=None,
    ).exclude(reinforcements__message=reply)
    recent = memos.order_by("-last_reinforced_at")[: reply.workspace.policy.memos.candidates]
    return lock_memos(Memo.objects.filter(pk__in=recent.values("pk"), held_until=None))


def _read(reply: Message, memo: Memo, judgement: Judgement) -> Response | None:
    # A reply is stored whole as an anchor. Capture can still keep its harmless parts.
    if states_secret(reply.text) or _adds_secret(memo, judgement.revised_text):
        return None
    if judgement.verdict in SAME and not (judgement.revised_text and _is_fixed(memo)):
        text = reply.text[: reply.workspace.policy.limits.memo_characters]
        statement = Statement(text=text, kind=memo.kind, importance=memo.importance)
    elif judgement.verdict in (*SAME, Verdict.CONTRADICTS) and judgement.revised_text:
        assert reply.person
        statement = describe(
            judgement.revised_text, reply.at.astimezone(reply.person.zone), kind=memo.kind
        )
    else:
        return None
    return Response(judgement, statement, encode(statement.text))


def _adds_secret(memo: Memo, revised: str) -> bool:
    """A bare "no, it's 4821" is a secret only once it is written into a memo about a PIN."""
    return revised != memo.text and states_secret(revised)


def _is_fixed(memo: Memo) -> bool:
    """Its wording may not change, so added detail has to become a memo of its own."""
    return memo.is_protected or memo.is_shared


def _apply(reply: Message, memo: Memo, response: Response | None) -> bool:
    if response is None:
        return False
    said = Said(
        workspace=reply.workspace,
        statement=response.statement,
        person=reply.person,
        audience=reply.audience,
        at=reply.at,
        message=reply,
        leans_on=wording_sources(memo),
        in_thread=True,
    )
    matches = [match(said, memo, response.judgement, similarity=1.0)]
    stands_alone = response.statement.text == response.judgement.revised_text
    if not (stands_alone or plan_for(said.at, matches).twin):
        return False
    commit(said, response.encoding, matches, {memo.pk: memo})
    return True


def wording_sources(memo: Memo) -> tuple[Message, ...]:
    """A reply means nothing without these, and a correction reuses their words."""
    shaping = memo.reinforcements.filter(shapes_text=True)
    ids = {pk for pair in shaping.values_list("message", "leans_on") for pk in pair if pk}
    return tuple(Message.objects.filter(pk__in=ids).only("pk"))


def _advance_cursors(reply: Message) -> None:
    behind = ThreadSubscription.objects.filter(thread=reply.session).exclude(
        last_message__at__gt=reply.at
    )
    behind.update(last_message=reply, evaluated_at=timezone.now())
