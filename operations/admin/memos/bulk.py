"""Actions on the memos selected in the list."""

from collections import Counter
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
from operations.admin.memos.steps import STEPS, Step, take_step
from operations.admin.pages import log, show
from operations.templatetags.links import page_url

MOST_AT_ONCE = 200


def _step_action(name: str, step: Step) -> Callable[..., None]:
    def action(_: Any, request: HttpRequest, selection: QuerySet[Memo]) -> None:
        outcomes, refusals = Counter[str](), Counter[str]()
        for memo in _bounded(request, selection):
            try:
                outcome = take_step(step, memo, operator(request))
            except Refusal as refusal:
                refusals[refusal.message] += 1
                continue
            outcomes[outcome] += 1
            if outcome:
                log(request, Memo, memo.pk, outcome.format("the memo"))
        if unchanged := outcomes.pop("", 0):
            messages.info(request, f"{_counted(unchanged)} needed no change.")
        for outcome, count in outcomes.items():
            messages.success(request, outcome.format(_counted(count)))
        for why, count in refusals.items():
            messages.warning(request, f"Left {_counted(count)} alone. {why}")

    action.__name__ = name
    return admin.action(action, description=step.label, permissions=["change"])


STEP_ACTIONS = [_step_action(name, step) for name, step in STEPS.items()]


@admin.action(description="Merge…", permissions=["change"])
def merge(_: Any, request: HttpRequest, selection: QuerySet[Memo]) -> HttpResponse | None:
    memos = _bounded(request, selection.order_by("status", "-pinned", "-strength", "pk"))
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
    messages.success(request, f"Deleted {_counted(len(memos))}.")
    return None


def _bounded(request: HttpRequest, selection: QuerySet[Memo]) -> list[Memo]:
    memos = list(selection[: MOST_AT_ONCE + 1])
    if len(memos) > MOST_AT_ONCE:
        messages.error(request, f"Select at most {MOST_AT_ONCE} memos at a time.")
        return []
    return memos


def _counted(count: int) -> str:
    return f"{count} memo{pluralize(count)}"
