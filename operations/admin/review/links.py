"""A memo beside later words that may have changed it."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import Clash, Invalid
from memory import services
from memory.models import Conflict, LaterLink, Memo
from memory.services.review_links import REVIEWED
from operations.admin.access import operator
from operations.admin.base import ScopedAdmin
from operations.admin.memos.detail import sources
from operations.admin.pages import needs
from operations.admin.review.queue import go_on, readable_links, show_item
from operations.templatetags.links import list_url

TURNS_BEFORE = 2


def detail(request: HttpRequest, link: LaterLink) -> HttpResponse:
    memo, message = link.memo, link.message
    earlier = message.workspace.messages.filter(
        session__in=[message.session], audience=message.audience, withheld=False, at__lte=message.at
    )
    return show_item(
        request,
        "link",
        link,
        link=link,
        memo=memo,
        sources=sources(request, memo, 3),
        before=list(earlier.filter(pk__lt=message.pk).order_by("-at", "-pk")[:TURNS_BEFORE])[::-1],
        is_open=_is_open(link),
        is_private=not message.audience.covers(memo.audience),
    )


@require_POST
@needs("memory.change_memo")
def settle(request: HttpRequest, link: LaterLink) -> HttpResponse:
    memo, name = link.memo, operator(request)
    if not _is_open(link):
        raise Clash("link", REVIEWED)
    match request.POST.get("verdict"):
        case "holds":
            services.dismiss_link(link=link, operator=name)
            return go_on(request, link, "Kept the memo as it was.", memo)
        case "done" if memo.state == Memo.State.ACTIVE:
            services.update_memo(memo=memo, state=Memo.State.DONE, operator=name)
            return go_on(request, link, "Marked the memo as done.", memo)
        case "confirm":
            if link.asks_to_forget and not request.user.has_perm("memory.delete_memo"):
                raise PermissionDenied
            if services.confirm_link(link=link, operator=name):
                return go_on(request, link, "Replaced the memo with the later words.", memo)
            return go_on(request, link, "Deleted the memo, as was asked.", memo)
    raise Invalid("verdict", "Say whether the memo holds or has changed.")


def _is_open(link: LaterLink) -> bool:
    return LaterLink.objects.for_review().filter(pk=link.pk).exists()


@admin.register(LaterLink)
class LaterLinkAdmin(ScopedAdmin):
    workspace_path = "memo__workspace"
    pages = {"<int:pk>/change/": detail, "<int:pk>/settle/": settle}

    def get_queryset(self, request: HttpRequest) -> QuerySet[LaterLink]:
        return readable_links(request, LaterLink.objects.filter(message__withheld=False))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect(list_url(Conflict))
