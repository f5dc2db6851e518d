"""The inspector builds a context without storing it, and opens traces in the same page."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from operations.admin.base import ScopedAdmin
from operations.admin.filters import PersonFilter, WorkspaceFilter
from operations.admin.inspector import pickers, views
from operations.templatetags.cells import cell, tag, when
from playbooks.models import Trace

RATINGS = {1: ("good", "good"), 0: ("neutral", ""), -1: ("bad", "bad")}


@admin.register(Trace)
class TraceAdmin(ScopedAdmin):
    pages = {"inspect/": views.inspect, "choices/": pickers.choices, "<int:pk>/change/": views.past}
    when_empty = "No traces yet. Every context that your app asks for leaves one."
    list_display = ["turn", "session", "intent", "shown", "feedback", "asked", "workspace"]
    list_filter = [WorkspaceFilter, PersonFilter]
    list_select_related = ()
    search_fields = ["external_id"]
    search_help_text = "Find a context by its id, or the start of it"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Trace]:
        return super().get_queryset(request).prefetch_related("workspace", "person", "session")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        start = search_term.lower().replace("\0", "").strip().removeprefix("trace").strip()
        return queryset.filter(external_id__startswith=start) if start else queryset, False

    @admin.display(description="Person")
    def turn(self, trace: Trace) -> str:
        return cell(trace.person.name if trace.person else "Nobody named")

    def intent(self, trace: Trace) -> str:
        return tag(trace.details.get("intent", "unknown"))

    @admin.display(description="Memos shown")
    def shown(self, trace: Trace) -> str:
        return f"{len(trace.shown)} of {len(trace.candidates)}"

    def feedback(self, trace: Trace) -> str:
        if trace.rating is not None:
            return tag(*RATINGS[trace.rating])
        return tag("corrected", "warm") if trace.corrected else ""

    def asked(self, trace: Trace) -> str:
        return when(trace.at)
