from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import OuterRef, Prefetch, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse

from conversations.models import Audience, Message, Person, Session
from memory.models import Reinforcement
from operations.admin.access import may_read, words_of
from operations.admin.base import ScopedAdmin
from operations.admin.counts import count_of
from operations.admin.filters import PersonFilter, WorkspaceFilter
from operations.admin.pages import show
from operations.templatetags.cells import cell, tag, when
from playbooks.models import Trace

PAGE = 100


def sessions_of(person: int) -> QuerySet[Session]:
    """Those that they are in, and channels that they have written in."""
    joined = Session.people.through.objects.filter(person=person).values("session")
    spoke = Message.objects.filter(person=person, session__isnull=False).values("session")
    return Session.objects.filter(pk__in=joined.union(spoke))


def with_activity(sessions: QuerySet[Session]) -> QuerySet[Session]:
    latest = Message.objects.filter(session=OuterRef("pk")).order_by("-at").values("at")[:1]
    return sessions.annotate(
        length=count_of(Message.objects.all(), "session"), last_at=Subquery(latest)
    )


def transcript(request: HttpRequest, messages: QuerySet[Message]) -> dict[str, Any]:
    """One page of messages: the one asked for, or the one that holds `?message=`."""
    anchors = Prefetch("reinforcements", Reinforcement.objects.select_related("memo"))
    traces = Prefetch("traces", Trace.objects.only("message").order_by("-pk"))
    rows = messages.select_related("person", "audience").prefetch_related(
        anchors, traces, "threads"
    )
    number = request.GET.get("page") or _page_holding(messages, request.GET.get("message", ""))
    page = Paginator(rows.order_by("at", "pk"), PAGE).get_page(number)
    return {"page": page, "turns": [(message, words_of(request, message)) for message in page]}


def _page_holding(messages: QuerySet[Message], key: str) -> int:
    if not key.isdecimal() or not (message := messages.filter(pk=int(key)).first()):
        return 1
    earlier = Q(at__lt=message.at) | Q(at=message.at, pk__lt=message.pk)
    return messages.filter(earlier).count() // PAGE + 1


def detail(request: HttpRequest, session: Session) -> HttpResponse:
    return show(
        request,
        "sessions/detail",
        session.external_id,
        Session,
        session=session,
        people=session.people.order_by("external_id")[:PAGE],
        summaries=_readable(request, session.summaries.all()),
        themes=_readable(request, session.themes.exclude(themes=[])),
        **transcript(request, session.messages.all()),
    )


def _readable(request: HttpRequest, lanes: QuerySet) -> list[tuple[Audience, Any]]:
    """Each lane's audience, and its row if this member of staff may read it."""
    return [
        (row.audience, row if may_read(request, row.audience) else None)
        for row in lanes.select_related("audience").order_by("pk")
    ]


def loose_messages(request: HttpRequest, person: Person) -> HttpResponse:
    turns = transcript(request, person.messages.filter(session=None))
    return show(request, "people/messages", "Messages with no session", person, **turns)


class MemberFilter(PersonFilter):
    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        key = self.key()
        return queryset if key is None else queryset.filter(pk__in=sessions_of(key))


@admin.register(Session)
class SessionAdmin(ScopedAdmin):
    pages = {"<int:pk>/change/": detail}
    when_empty = "No sessions yet. They appear as your app sends messages."
    list_display = ["session", "sort", "members", "length", "last_message", "workspace"]
    list_filter = [WorkspaceFilter, MemberFilter, "kind"]
    ordering = ["-pk"]
    search_fields = ["external_id"]
    search_help_text = "Search by id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Session]:
        sessions = super().get_queryset(request).select_related("workspace")
        return with_activity(sessions).prefetch_related("people")

    @admin.display(ordering="external_id")
    def session(self, session: Session) -> str:
        return cell(session.external_id)

    @admin.display(description="Kind")
    def sort(self, session: Session) -> str:
        return tag("thread" if session.branched_from_id else session.kind)

    @admin.display(description="People")
    def members(self, session: Session) -> str:
        if session.kind == Session.Kind.CHANNEL:
            return "the whole workspace"
        names = sorted(person.name for person in session.people.all())
        return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")

    @admin.display(description="Messages")
    def length(self, session: Any) -> int:
        return session.length

    def last_message(self, session: Any) -> str:
        return when(session.last_at)
