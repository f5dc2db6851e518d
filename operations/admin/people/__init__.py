from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from conversations.models import Person
from memory.models import Memo
from operations.admin.base import ScopedAdmin
from operations.admin.counts import count_of
from operations.admin.filters import WorkspaceFilter
from operations.admin.memos.changes import remember
from operations.admin.people import changes
from operations.admin.people.detail import detail
from operations.admin.playbooks.changes import add
from operations.admin.sessions import loose_messages
from operations.templatetags.cells import cell, tag, when


@admin.register(Person)
class PersonAdmin(ScopedAdmin):
    pages = {
        "<int:pk>/change/": detail,
        "<int:pk>/edit/": changes.edit,
        "<int:pk>/remember/": remember,
        "<int:pk>/bullet/": add,
        "<int:pk>/messages/": loose_messages,
        "<int:pk>/export/": changes.export,
        "<int:pk>/delete/": changes.erase,
    }
    when_empty = "Nobody yet. A person is created when your app first mentions them."
    list_display = ["person", "known_as", "memo_count", "trust", "first_seen", "workspace"]
    list_filter = [WorkspaceFilter, "trust_level"]
    ordering = ["-pk"]
    search_fields = ["display_name", "external_id"]
    search_help_text = "Search by name or id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Person]:
        people = super().get_queryset(request).select_related("workspace")
        return people.annotate(memo_count=count_of(Memo.objects.active(), "person"))

    @admin.display(description="Name", ordering="display_name")
    def person(self, person: Person) -> str:
        return cell(person.name)

    @admin.display(description="Id", ordering="external_id")
    def known_as(self, person: Person) -> str:
        return person.external_id

    @admin.display(description="Active memos")
    def memo_count(self, person: Any) -> int:
        return person.memo_count

    def trust(self, person: Person) -> str:
        return tag(person.trust_level)

    @admin.display(ordering="created_at")
    def first_seen(self, person: Person) -> str:
        return when(person.created_at)
