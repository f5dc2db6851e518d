"""Actions on the memos selected in the list."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.http import urlencode

from core.errors import Refusal
from memory.models import Memo
from operations.admin.access import operator
from operations.admin.memos import changes
from operations.admin.pages import log, show
from operations.templatetags.links import page_url

MOST_AT_ONCE = 200


def _step_action(name: str) -> Callable[..., None]:
    step = changes.STEPS[name]

    def action(_: Any, request: HttpRequest, selection: QuerySet[Memo]) -> None:
        count, refusals = 0, set()
        for memo in _bounded(request, selection):
            try:
                step.service(memo=memo, operator=operator(request))
            except Refusal as refusal:
                refusals.add(refusal.message)
            else:
                count += 1
                log(request, Memo, memo.pk, f"{step.outcome} the memo.")
        if count:
            messages.success(request, f"{step.outcome} {count} memo{pluralize(count)}.")
        for message in refusals:
            messages.warning(request, message)

    action.__name__ = name
    return admin.action(action, description=name.capitalize(), permissions=["change"])


STEPS = [_step_action(name) for name in ("pin", "unpin", "archive", "restore")]


@admin.action(description="Merge…", permissions=["change"])
def merge(_: Any, request: HttpRequest, selection: QuerySet[Memo]) -> HttpResponse | None:
    memos = _bounded(request, selection.order_by("status", "-strength", "pk"))
    if len(memos) < 2 or len({memo.audience_id for memo in memos}) > 1:
        messages.warning(request, "Select two or more memos of one audience.")
        return None
    others = urlencode({"others": [memo.pk for memo in memos[1:]]}, doseq=True)
    return redirect(f"{page_url(memos[0], 'merge')}?{others}")


@admin.action(description="Delete…", permissions=["delete"])
def delete(_: Any, request: HttpRequest, selection: QuerySet[Memo]) -> HttpResponse | None:
    if not (memos := _bounded(request, selection)):
        return None
    if "confirmed" not in request.POST:
        return show(request, "memos/delete", "Delete", Memo, memos=memos)
    for memo in memos:
        changes.delete_logged(request, memo)
    messages.success(request, f"Deleted {len(memos)} memo{pluralize(len(memos))}.")
    return None


def _bounded(request: HttpRequest, selection: QuerySet[Memo]) -> list[Memo]:
    memos = list(selection[: MOST_AT_ONCE + 1])
    if len(memos) > MOST_AT_ONCE:
        messages.error(request, f"Select at most {MOST_AT_ONCE} memos at a time.")
        return []
    return memos
