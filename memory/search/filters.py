"""A query's filters, as conditions on messages and on memos."""

from functools import cache
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Now

from conversations.audiences import Readers
from conversations.models import Audience, Message
from conversations.models.scopes import in_scope
from core.prepared import substitute
from memory.models import Memo, Reinforcement
from memory.models.memos import unexpired
from memory.search.corpora import CORPORA, MEMOS, MESSAGES, Corpus
from memory.search.query import Query

ACTIVE = Q(status=Memo.Status.ACTIVE) & unexpired(Now())


def searched_corpora(query: Query) -> list[Corpus]:
    """A filter that only memos can meet leaves messages out."""
    only_memos = any(value is not None for value in (query.kinds, query.fact_types, query.state))
    wanted = [corpus for name, corpus in CORPORA.items() if name in query.types]
    return [corpus for corpus in wanted if corpus is MEMOS or not only_memos]


def condition(corpus: Corpus, query: Query, readers: Readers) -> Q:
    time = corpus.time_field
    shared = _given(
        **{f"{time}__gte": query.since, f"{time}__lt": query.until, f"{time}__lte": query.as_of},
    )
    shared &= in_scope(readers.scope)
    if corpus is MESSAGES:
        own = _given(session__external_id__in=query.in_sessions, metadata__contains=query.metadata)
        return shared & query.messages & own
    own = _given(
        kind__in=query.kinds,
        fact_type__in=query.fact_types,
        state=query.state,
        status__in=query.statuses,
    )
    sources = _said_in(query, readers) & has_metadata(query.metadata, readers)
    return shared & query.memos & own & _holds(query) & sources


def as_sql(corpus: Corpus, condition: Q) -> tuple[str, dict[str, Any]]:
    """A test of the text `found.id`, and its values."""
    if not condition:
        return "true", {}
    return _active_memos() if condition == ACTIVE else _compiled(corpus, condition)


@cache
def _active_memos() -> tuple[str, dict[str, Any]]:
    return _compiled(MEMOS, ACTIVE)


def _compiled(corpus: Corpus, condition: Q) -> tuple[str, dict[str, Any]]:
    try:
        sql, values = corpus.texts.objects.filter(condition).values("pk").query.sql_with_params()
    except EmptyResultSet:
        return "false", {}
    names = [f"filter{number}" for number in range(len(values))]
    rows = substitute(sql, [f"%({name})s" for name in names])
    # OFFSET keeps this a look-up by key. As a join, it could read every text that passes.
    test = f"EXISTS (SELECT FROM ({rows}) wanted (id) WHERE wanted.id = found.id OFFSET 0)"
    return test, dict(zip(names, values, strict=True))


def _holds(query: Query) -> Q:
    if query.as_of:
        return (Q(held_until=None) | Q(held_until__gt=query.as_of)) & unexpired(query.as_of)
    if query.statuses is not None:
        return Q()
    return Q(status=Memo.Status.ACTIVE) & unexpired(query.at) if query.at else ACTIVE


def _said_in(query: Query, readers: Readers) -> Q:
    if query.in_sessions is None:
        return Q()
    # A shared memo must not give away which of its owner's sessions it came from.
    sources = Message.objects.visible_to(readers).filter(session__external_id__in=query.in_sessions)
    return Q(Exists(Reinforcement.objects.filter(memo=OuterRef("pk"), message__in=sources)))


def has_metadata(wanted: dict[str, Any] | None, readers: Readers) -> Q:
    """Its own, or that of a source that the readers may see."""
    if wanted is None:
        return Q()
    seen = Audience.objects.visible_to(readers)
    sources = Reinforcement.objects.filter(
        Q(metadata__contains=wanted, memo__source_audience__in=seen)
        | Q(message__metadata__contains=wanted, message__audience__in=seen),
        memo=OuterRef("pk"),
    )
    return Q(metadata__contains=wanted) | Q(Exists(sources))


def _given(**lookups: Any) -> Q:
    return Q(**{name: value for name, value in lookups.items() if value is not None})
