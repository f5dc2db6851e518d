"""Two memos that may not both be true, side by side."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from core.errors import Invalid, Refusal
from memory.models import Conflict, Memo
from memory.services.curate import inheritance, resolve_conflict
from operations.admin.access import operator
from operations.admin.base import ScopedAdmin
from operations.admin.filters import WorkspaceFilter
from operations.admin.memos.detail import sources
from operations.admin.memos.effects import gains_in_words
from operations.admin.pages import needs
from operations.admin.review.queue import go_on, listing, show_item
from operations.templatetags.cells import cell, when

OUTCOMES = {
    "older": "Kept the older memo.",
    "newer": "Kept the newer memo.",
    "both": "Kept both memos.",
}


class VerdictForm(forms.Form):
    keep = forms.ChoiceField(choices=OUTCOMES)
    private = forms.BooleanField(required=False)


def detail(request: HttpRequest, conflict: Conflict) -> HttpResponse:
    sides = [
        _side(request, "older", conflict.older, conflict.newer),
        _side(request, "newer", conflict.newer, conflict.older),
    ]
    return show_item(request, "conflict", conflict, conflict=conflict, sides=sides)


def _side(request: HttpRequest, name: str, memo: Memo, other: Memo) -> dict[str, Any]:
    side = {"name": name, "memo": memo, "sources": sources(request, memo, 3)}
    try:
        gains = inheritance(memo, other)
    except Refusal as refusal:
        return side | {"refusal": refusal.message}
    return side | {"effects": gains_in_words(memo, gains), "shares": "audience" in gains}


@require_POST
@needs("memory.change_memo")
def resolve(request: HttpRequest, conflict: Conflict) -> HttpResponse:
    if not (form := VerdictForm(request.POST)).is_valid():
        raise Invalid("keep", "Keep the older memo, the newer, or both.")
    keep, share = form.cleaned_data["keep"], not form.cleaned_data["private"]
    resolve_conflict(conflict=conflict, keep=keep, share=share, operator=operator(request))
    return go_on(request, conflict, OUTCOMES[keep], conflict)


class ReviewFilter(admin.SimpleListFilter):
    """With no choice made, the queue is shown in place of the list."""

    title = parameter_name = "review"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("resolved", "Resolved")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.exclude(resolved_at=None)

    def choices(self, changelist: Any) -> Any:
        default, *others = super().choices(changelist)
        return [{**default, "display": "To review"}, *others]


@admin.register(Conflict)
class ConflictAdmin(ScopedAdmin):
    pages = {"<int:pk>/change/": detail, "<int:pk>/resolve/": resolve}
    when_empty = "No conflict has been resolved yet."
    list_display_links = ["older_memo", "newer_memo"]
    list_display = [*list_display_links, "about", "flagged", "workspace"]
    list_filter = [ReviewFilter, WorkspaceFilter]
    list_select_related = ["older", "newer__person", "workspace"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.GET.get("review") == "resolved":
            return super().changelist_view(request, extra_context)
        return listing(request)

    def older_memo(self, conflict: Conflict) -> str:
        return cell(conflict.older.text)

    def newer_memo(self, conflict: Conflict) -> str:
        return cell(conflict.newer.text)

    def about(self, conflict: Conflict) -> str:
        return conflict.newer.person.name if conflict.newer.person else ""

    @admin.display(ordering="created_at")
    def flagged(self, conflict: Conflict) -> str:
        return when(conflict.created_at)
