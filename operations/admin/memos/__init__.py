from django.contrib import admin, messages
from django.contrib.admin.views.main import ORDER_VAR
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator

from core.errors import Unavailable
from memory.loops.timing import as_of
from memory.models import Memo
from operations.admin.base import ScopedAdmin
from operations.admin.filters import PersonFilter, ScopeFilter, WorkspaceFilter
from operations.admin.memos import bulk, changes, finding
from operations.admin.memos.detail import detail
from operations.admin.memos.fading import FadingFilter
from operations.admin.memos.merging import merge
from operations.templatetags.cells import cell, meter, tag, when


@admin.register(Memo)
class MemoAdmin(ScopedAdmin):
    pages = {
        "<int:pk>/change/": detail,
        "<int:pk>/edit/": changes.edit,
        "<int:pk>/act/": changes.act,
        "<int:pk>/merge/": merge,
        "<int:pk>/delete/": changes.delete,
    }
    when_empty = "No memos yet. They are distilled from the messages that your app sends."
    actions = [*bulk.STEP_ACTIONS, bulk.merge, bulk.delete]
    list_display = ["wording", "held", "sort", "subject", "standing", "last_said", "workspace"]
    list_filter = [
        WorkspaceFilter,
        PersonFilter,
        ScopeFilter,
        "status",
        "kind",
        "pinned",
        "state",
        "source",
        FadingFilter,
    ]
    list_select_related = ()
    search_fields = ["text"]
    search_help_text = "Search by meaning or by words"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Memo]:
        # Joining them before the sort would cost a lookup for every memo, not for every one shown.
        return super().get_queryset(request).prefetch_related("workspace", "person")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Memo], search_term: str
    ) -> tuple[QuerySet[Memo], bool]:
        if not (text := search_term.strip()):
            return queryset, False
        keys = finding.by_words(queryset, text)
        try:
            keys += finding.by_meaning(queryset, text)
        except Unavailable as error:
            messages.warning(request, f"Only words were matched. {error}")
        found = queryset.filter(pk__in=keys)
        if keys and ORDER_VAR not in request.GET:
            found = found.order_by(Case(*(When(pk=key, then=n) for n, key in enumerate(keys))))
        return found, False

    @admin.display(description="Memo")
    def wording(self, memo: Memo) -> str:
        return cell(memo.text)

    @admin.display(description="Strength", ordering="-strength")
    def held(self, memo: Memo) -> str:
        return meter(memo.strength, memo.status)

    @admin.display(description="Kind")
    def sort(self, memo: Memo) -> str:
        scope = tag(Truncator(memo.scope).chars(24), "accent") if memo.scope else ""
        return format_html("{} {}", tag(memo.kind), scope)

    @admin.display(description="About")
    def subject(self, memo: Memo) -> str:
        return Truncator(memo.person.name).chars(30) if memo.person else ""

    @admin.display(description="Status")
    def standing(self, memo: Memo) -> str:
        memo = as_of(memo, timezone.now())
        if memo.status != Memo.Status.ACTIVE:
            return tag(memo.status)
        if memo.pinned:
            return tag("pinned")
        return tag(memo.state) if memo.state == Memo.State.DONE else memo.status

    @admin.display(ordering="-last_reinforced_at")
    def last_said(self, memo: Memo) -> str:
        return when(memo.last_reinforced_at)
