"""A scope is a project, an app or an agent. It decides what is relevant, never what is private.

Memos merge and supersede only within one scope. What a read sees is `in_scope`.
"""

from typing import Self

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce

from conversations.models.audiences import Row, VisibleQuerySet
from core.prepared import Param


def scope_field() -> models.CharField:
    return models.CharField(
        max_length=255, blank=True, default="", db_default="", help_text="A project, app or agent."
    )


def in_scope(scope: str | Param | None) -> Q:
    """A read that names a scope sees it and what has none. One that names none sees all."""
    if isinstance(scope, Param):
        return Q(scope="") | Q(scope=Coalesce(scope, F("scope"), output_field=models.CharField()))
    return Q(scope__in=["", scope]) if scope else Q()


class ScopedQuerySet(VisibleQuerySet[Row]):
    def in_scope(self, scope: str | Param | None) -> Self:
        return self.filter(in_scope(scope))
