from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST

from core.jobs import retry_jobs
from core.models import Job
from core.models.jobs import JobQuerySet
from operations.admin.access import granted
from operations.admin.base import ScopedAdmin
from operations.admin.filters import WorkspaceFilter
from operations.admin.pages import needs
from operations.templatetags.cells import tag, when
from operations.templatetags.links import list_url


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("pending", "Pending"), ("failed", "Failed")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        assert isinstance(queryset, JobQuerySet)
        choices = {"pending": queryset.pending(), "failed": queryset.failed()}
        return choices.get(self.value() or "", queryset)


@require_POST
@needs("core.change_job")
def retry_failed(request: HttpRequest) -> HttpResponse:
    jobs = granted(request, Job.objects.failed())
    if (workspace := request.POST.get("workspace", "")).isdecimal():
        jobs = jobs.filter(workspace=int(workspace))
    _retry(request, jobs)
    return redirect(list_url(Job))


def _retry(request: HttpRequest, jobs: QuerySet[Job]) -> None:
    count = retry_jobs(jobs=jobs)
    messages.success(request, f"Queued {count} job{pluralize(count)} again.")


@admin.register(Job)
class JobAdmin(ScopedAdmin):
    pages = {"retry/": retry_failed}
    when_empty = "All background work is done."
    actions = ["retry"]
    list_display = ["kind", "target", "state", "attempts", "error", "due", "workspace"]
    list_display_links = None
    list_filter = [StateFilter, WorkspaceFilter]
    list_select_related = ["workspace"]

    @admin.display(ordering="failed_at")
    def state(self, job: Job) -> str:
        now = timezone.now()
        if job.failed_at:
            return tag("failed")
        if job.leased_until and job.leased_until > now:
            return tag("running", "good")
        return tag("waiting" if job.error else "scheduled" if job.run_after > now else "queued")

    @admin.display(ordering="run_after")
    def due(self, job: Job) -> str:
        return when(job.run_after)

    @admin.action(description="Retry now", permissions=["change"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        _retry(request, jobs)
