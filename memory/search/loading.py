"""Loads ranked texts with the little that callers need of their session, person and audience."""

from datetime import UTC, datetime
from typing import Any

from django.db.models import (
    BigIntegerField,
    Exists,
    ExpressionWrapper,
    F,
    Model,
    OuterRef,
    Q,
    QuerySet,
)

from conversations.models import Message
from core.prepared import AnyOf, Param, prepared
from memory.models import Memo, Reinforcement
from memory.search.corpora import MESSAGES, Corpus

NEVER = datetime.max.replace(tzinfo=UTC)
NAMES = ("person__external_id", "person__display_name")


def load(corpus: Corpus, ids: list[int], audiences: list[int], as_of: datetime | None) -> list[Any]:
    """Each has `outdated`. One that was unshared or deleted since it was ranked is left out."""
    query = _messages() if corpus is MESSAGES else _memos()
    return query.all(ids=ids, audiences=audiences, until=as_of or NEVER)


@prepared
def _messages() -> QuerySet[Message]:
    """A message is outdated by what it states or echoes, if the readers may see that memo."""
    statements = Reinforcement.objects.outdated(Param("until")).filter(
        _is_visible("memo__audience")
    )
    outdated = Exists(statements.filter(message=OuterRef("pk"))) | Exists(
        statements.filter(echoes=OuterRef("pk"))
    )
    session = ("session__external_id", "session__kind", "session__linked_session")
    return _ranked(Message, *NAMES, *session).filter(withheld=False).annotate(outdated=outdated)


@prepared
def _memos() -> QuerySet[Memo]:
    ended = Q(held_until__isnull=False, held_until__lte=Param("until"))
    return _ranked(Memo, *NAMES, "audience__people", "audience__names").annotate(outdated=ended)


def _ranked(model: type[Model], *related: str) -> QuerySet[Any]:
    rows = model._default_manager.filter(AnyOf(F("pk"), Param("ids")), _is_visible("audience"))
    own = [field.name for field in model._meta.fields]
    return rows.select_related(*sorted({name.partition("__")[0] for name in related})).only(
        *own, *related
    )


def _is_visible(audience: str) -> AnyOf:
    # The sum keeps the planner off the audience's index, which may hold a great many rows.
    return AnyOf(ExpressionWrapper(F(audience) + 0, BigIntegerField()), Param("audiences"))
