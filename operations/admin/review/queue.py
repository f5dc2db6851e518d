"""Conflicts come first, oldest first. Then come unsure changes, the likeliest first."""

from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from memory.models import Conflict, LaterLink, Memo
from operations.admin.access import granted, may_read_private, workspaces_of
from operations.admin.pages import log, show
from operations.templatetags.links import list_url, page_url

Item = Conflict | LaterLink
SHOWN = 50


def readable_links(request: HttpRequest, links: QuerySet[LaterLink]) -> QuerySet[LaterLink]:
    """Nobody can rule on words that they may not read."""
    links = granted(request, links, "memo__workspace")
    return links if may_read_private(request) else links.filter(message__audience__people=None)


def waiting(
    request: HttpRequest, workspace: int | None = None
) -> tuple[QuerySet[Conflict], QuerySet[LaterLink]]:
    """Words that raised a conflict are reviewed there, and not a second time."""
    conflicts = granted(request, Conflict.objects.filter(resolved_at=None))
    same = Conflict.objects.filter(
        resolved_at=None, older=OuterRef("memo"), newer__reinforcements__message=OuterRef("message")
    )
    links = readable_links(request, LaterLink.objects.for_review().exclude(Exists(same)))
    if workspace is not None:
        conflicts = conflicts.filter(workspace=workspace)
        links = links.filter(memo__workspace=workspace)
    return conflicts.order_by("pk"), links.order_by("-confidence", "pk")


def count_waiting(request: HttpRequest, workspace: int | None = None) -> int:
    return sum(rows.count() for rows in waiting(request, workspace))


def listing(request: HttpRequest) -> HttpResponse:
    workspaces, key = list(workspaces_of(request)), request.GET.get("workspace")
    chosen = next((each for each in workspaces if str(each.pk) == key), None)
    conflicts, links = waiting(request, chosen.pk if chosen else None)
    shown = (
        list(conflicts.select_related("older", "newer__person")[:SHOWN]),
        list(links.select_related("memo", "message__person")[:SHOWN]),
    )
    return show(
        request,
        "review/queue",
        "Review",
        Conflict,
        trail=[],
        workspaces=workspaces,
        chosen=chosen,
        conflicts=shown[0],
        links=shown[1],
        counts=(conflicts.count(), links.count()),
        first=next((item for items in shown for item in items), None),
    )


def show_item(request: HttpRequest, template: str, item: Item, **context: Any) -> HttpResponse:
    following = _after(request, item)
    return show(
        request,
        f"review/{template}",
        str(item),
        type(item),
        trail=[("Review", list_url(Conflict))],
        skip=page_url(following) if following else list_url(Conflict),
        left=count_waiting(request, _workspace_of(item)),
        **context,
    )


def go_on(request: HttpRequest, item: Item, what: str, subject: Memo | Conflict) -> HttpResponse:
    """Log a verdict and open the next item, with a message that cannot be read as about that."""
    log(request, type(subject), subject.pk, what)
    following = _after(request, item)
    exists = type(subject).objects.filter(pk=subject.pk).exists()
    last = format_html('<a class="underline" href="{}">The last one</a>', page_url(subject))
    ending = " This is the next." if following else ""
    said = format_html("{} is settled. {}{}", last if exists else "The last one", what, ending)
    messages.success(request, said)
    return redirect(page_url(following) if following else list_url(Conflict))


def _after(request: HttpRequest, item: Item) -> Item | None:
    conflicts, links = waiting(request, _workspace_of(item))
    if isinstance(item, Conflict):
        return conflicts.filter(pk__gt=item.pk).first() or links.first()
    tied = Q(confidence=item.confidence, pk__gt=item.pk)
    return links.filter(Q(confidence__lt=item.confidence) | tied).first()


def _workspace_of(item: Item) -> int:
    return item.workspace_id if isinstance(item, Conflict) else item.memo.workspace_id
