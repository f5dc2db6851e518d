"""Find the memos that a statement may repeat or contradict, and work out how each stands to it."""

from datetime import datetime

from django.db.models import Case, Count, Min, Q, QuerySet, When
from pgvector import HalfVector
from pgvector.django import CosineDistance

from conversations.models import Audience
from memory.capture import Statement
from memory.evolution.edited import UNDOES_AN_EDIT, undoes_an_edit
from memory.evolution.encoding import Encoding
from memory.evolution.judge import Claim, Judgement
from memory.evolution.plan import Match
from memory.evolution.said import Said
from memory.lifecycle import PLAIN_KINDS
from memory.locks import lock_memos
from memory.loops.timing import as_of
from memory.models import Memo, Reinforcement

ONE_VALUE_MARK = "@"


def find_candidates(said: Said, encoding: Encoding) -> dict[Memo, float]:
    """The best few, locked, each with the cosine of its closest anchor."""
    policy = said.workspace.policy.memos
    distance = Min(
        CosineDistance("reinforcements__vectors__embedding", HalfVector(encoding.vector)),
        filter=Q(reinforcements__vectors__model=encoding.model),
    )
    # "I live in Berlin" and "I live in Paris" are far apart as vectors, but share an attribute.
    one_value = [key for key in encoding.keys if ONE_VALUE_MARK in key]
    certain = Q(attribute_keys__overlap=one_value) | Q(text=said.statement.text)
    likely = Q(distance__lte=1 - policy.candidate_similarity) | Q(
        attribute_keys__overlap=encoding.keys
    )
    best = dict(
        _within_reach(said)
        .values("pk")
        .annotate(distance=distance)
        .filter(certain | likely)
        .order_by(Case(When(certain, then=0), default=1), "distance", "-pk")
        .values_list("pk", "distance")[: policy.candidates]
    )
    memos = {memo.pk: memo for memo in lock_memos(Memo.objects.filter(pk__in=best))}
    return {memos[pk]: 0.0 if d is None else 1 - d for pk, d in best.items() if pk in memos}


def _within_reach(said: Said) -> QuerySet[Memo]:
    """Memos about the same subject that the statement could replace, join or be replaced by."""
    subject = Q(person=said.person)
    if said.statement.kind == Memo.Kind.NOTE:
        subject |= Q(kind=Memo.Kind.NOTE)
    memos = said.workspace.memos.filter(subject, scope=said.scope).exclude(held_until__lte=said.at)
    if (people := said.audience.people) is None:
        return memos
    audiences = Audience.objects.filter(workspace=said.workspace)
    narrower = Q(audience__in=audiences.filter(people__contained_by=people))
    wider = Q(source_audience__in=Audience.objects.including(said.workspace.pk, people))
    return memos.filter(narrower | wider)


def claim_of(memo: Memo) -> Claim:
    return Claim(memo.text, memo.kind, memo.last_reinforced_at)


def match(said: Said, memo: Memo, judgement: Judgement, similarity: float) -> Match:
    restated_at, anchored = _anchors_against(said, memo)
    return Match(
        memo=memo.pk,
        judgement=UNDOES_AN_EDIT if undoes_an_edit(said.statement.text, memo) else judgement,
        similarity=similarity,
        held_from=memo.held_from,
        held_until=memo.held_until,
        restated_at=restated_at,
        anchored=anchored,
        same_audience=memo.source_audience_id == said.audience.pk,
        same_sort=_same_sort(said, memo) and not _would_reveal(said, memo),
        replaceable=said.audience.covers(memo.audience),
        can_replace=memo.source_audience.covers(said.audience),
        protected=memo.is_protected,
    )


def _anchors_against(said: Said, memo: Memo) -> tuple[datetime | None, bool]:
    if not memo.held_from <= said.at <= memo.last_reinforced_at:
        return (memo.held_from if said.at < memo.held_from else None), False
    later, own = Q(said_at__gt=said.at), Q(pk=0)
    if said.message:
        # Messages of one instant were said in the order in which they were stored.
        later |= Q(said_at=said.at, message__gt=said.message.pk)
        own = Q(message=said.message)
    found = Reinforcement.objects.filter(memo=memo).aggregate(
        restated_at=Min("said_at", filter=later), own=Count("pk", filter=own)
    )
    return found["restated_at"], found["own"] > 0


def _same_sort(said: Said, memo: Memo) -> bool:
    statement = said.statement
    if memo.closed_at and memo.closed_at <= said.at:
        return said.memo_fields.get("state") == Memo.State.DONE
    if statement.due_at and memo.due_at and not _same_time(statement, memo):
        return False
    return statement.kind == memo.kind or {statement.kind, memo.kind} <= PLAIN_KINDS


def _same_time(statement: Statement, memo: Memo) -> bool:
    """A series that is asked for again starts at one of its own occurrences."""
    assert statement.due_at
    due_at = as_of(memo, statement.due_at).due_at
    return (statement.repeat, statement.due_at) == (memo.repeat, due_at)


def _would_reveal(said: Said, memo: Memo) -> bool:
    """Joining a shared memo would show its readers details that were given in private."""
    fields = said.memo_fields
    adds_details = (
        memo.metadata | fields.get("metadata", {}) != memo.metadata
        or (said.statement.due_at and not memo.due_at)
        or (fields.get("expires_at") and memo.expires_at)
        or (fields.get("state"), memo.state) == (Memo.State.DONE, Memo.State.ACTIVE)
    )
    return bool(adds_details) and not said.audience.covers(memo.audience)
