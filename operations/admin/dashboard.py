from typing import Any

from django.conf import settings
from django.db.models import Count, Q, QuerySet, Sum
from django.http import Http404, HttpRequest
from django.utils import timezone

from conversations.models import Person
from core.models import Fallback, Job, LlmUsage, Workspace
from memory.models import Memo, MemoChange
from operations.admin import overview
from operations.admin.access import granted, workspaces_of
from operations.admin.charts import stack
from operations.admin.review.queue import count_waiting


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    workspaces = list(workspaces_of(request))
    chosen = _chosen(workspaces, request.GET.get("workspace"))

    def scoped(rows: QuerySet) -> QuerySet:
        return rows.filter(workspace=chosen) if chosen else granted(request, rows)

    memos, jobs = scoped(Memo.objects.all()), scoped(Job.objects.all())
    census = overview.census(memos)
    failures = jobs.exclude(error="").values("kind", "error")
    return context | {
        "title": "Dashboard",
        "workspaces": workspaces,
        "chosen": chosen,
        "scope": f"workspace={chosen.pk}" if chosen else "",
        "census": census,
        "people": scoped(Person.objects.all()).count(),
        "decisions": overview.decisions(scoped(MemoChange.objects.all()), timezone.localdate()),
        "fading": overview.fading(memos, timezone.now()),
        "to_review": count_waiting(request, chosen.pk if chosen else None),
        "pending": scoped(Job.objects.pending()).count(),
        "failed": scoped(Job.objects.failed()).count(),
        "failures": failures.annotate(
            count=Count("pk"), failed=Count("pk", Q(failed_at__isnull=False))
        ).order_by("-count")[:5],
        "llm": settings.MEMOTIDE_LLM_MODEL,
        "spending": _spending(scoped(LlmUsage.objects.all())),
        "fallbacks": scoped(Fallback.objects.filter(day=timezone.now().date()))
        .values("step", "cause")
        .annotate(times=Sum("count"))
        .order_by("-times")[:5],
    }


def _chosen(workspaces: list[Workspace], key: str | None) -> Workspace | None:
    if not key:
        return None
    if chosen := next((each for each in workspaces if str(each.pk) == key), None):
        return chosen
    raise Http404


def _spending(usage: QuerySet[LlmUsage]) -> list[dict[str, Any]]:
    today = usage.filter(day=timezone.now().date()).select_related("workspace")
    return [
        {"workspace": row.workspace, "cap": cap, "bar": stack({unit: used}, max(cap, used))}
        for row in today.order_by("-tokens")[:5]
        for unit, used, cap in [
            ("calls", row.calls, row.workspace.policy.llm.daily_calls),
            ("tokens", row.tokens, row.workspace.policy.llm.daily_tokens),
        ]
    ]
