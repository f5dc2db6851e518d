from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from conversations.models import Person
from operations.admin.access import granted, workspaces_of


class KeyFilter(admin.SimpleListFilter):
    """Keeps the rows whose `path` is the chosen key."""

    path: str

    def key(self) -> int | None:
        if not (value := self.value()):
            return None
        if not (value.isascii() and value.isdigit() and len(value) < 19):
            raise IncorrectLookupParameters
        return int(value)

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset if self.key() is None else queryset.filter(**{self.path: self.key()})

    def has_output(self) -> bool:
        # Django passes over a filter that shows nothing, and the list would be too wide.
        return len(self.lookup_choices) > 1 or bool(self.value())


class WorkspaceFilter(KeyFilter):
    title = parameter_name = "workspace"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.path = model_admin.workspace_path
        return [(str(workspace.pk), workspace.name) for workspace in workspaces_of(request)]


class PersonFilter(KeyFilter):
    """There are too many people to offer. Their pages link here."""

    title = parameter_name = path = "person"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        chosen = granted(request, Person.objects.filter(pk=self.key() or 0))
        return [(str(person.pk), person.name) for person in chosen]


class ScopeFilter(admin.SimpleListFilter):
    """Listing every scope would read every row. A memo's page links here."""

    title = parameter_name = "scope"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(scope, scope)] if (scope := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if "\0" in (scope := self.value() or ""):
            raise IncorrectLookupParameters
        return queryset.filter(scope=scope) if scope else queryset
