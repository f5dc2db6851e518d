"""What workers did is read from their rows, so any web process reports for all of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Case, Count, Min, QuerySet, Sum, When
from django.utils import timezone
from prometheus_client import Metric

from core.models import Fallback, Job, LlmUsage, Workspace
from memory.models import MemoChange
from operations.monitoring.latency import REQUEST_SECONDS

WORKSPACE = "workspace__name"


@dataclass
class Metrics:
    """A Prometheus collector over one workspace, or with None over all."""

    workspace: Workspace | None

    def collect(self) -> Iterator[Metric]:
        yield from self._latency()
        yield from self._backlog()
        yield self._decisions()
        yield from self._llm_use()
        yield self._fallbacks()

    def _latency(self) -> Iterator[Metric]:
        for metric in REQUEST_SECONDS.collect():
            metric.samples = [
                sample
                for sample in metric.samples
                if not sample.name.endswith("_created")
                and (not self.workspace or sample.labels["workspace"] == self.workspace.name)
            ]
            yield metric

    def _backlog(self) -> Iterator[Metric]:
        now, jobs = timezone.now(), Job.objects.all()
        # A job that was asked for at a later time is owed from then. A retry also moves that time.
        owed_since = Case(When(error="", then="run_after"), default="created_at")
        oldest = self._by_workspace(jobs.pending(), Min(owed_since), default=now)
        ages = {name: max(0, (now - since).total_seconds()) for name, since in oldest.items()}
        pending = self._by_workspace(jobs.pending(), Count("pk"))
        failed = self._by_workspace(jobs.failed(), Count("pk"))
        yield _gauge("backlog_age_seconds", "Age of the oldest job that is owed.", ages)
        yield _gauge("jobs_pending", "Jobs that are owed.", pending)
        yield _gauge("jobs_failed", "Jobs that were set aside.", failed)

    def _decisions(self) -> Metric:
        name = "memotide_decisions_last_hour"
        metric = Metric(name, "Changes to memos in the last hour.", "gauge")
        changes = MemoChange.objects.filter(
            workspace__in=self._workspaces(), at__gte=timezone.now() - timedelta(hours=1)
        )
        rows: Iterable[Any] = changes.values_list(WORKSPACE, "action").annotate(Count("pk"))
        for workspace, action, count in rows:
            metric.add_sample(name, {"workspace": workspace, "action": action}, count)
        return metric

    def _llm_use(self) -> Iterator[Metric]:
        for unit in ("calls", "tokens"):
            metric = Metric(f"memotide_llm_{unit}", f"LLM {unit}, retries included.", "counter")
            for workspace, total in self._by_workspace(LlmUsage.objects.all(), Sum(unit)).items():
                metric.add_sample(f"{metric.name}_total", {"workspace": workspace}, total)
            yield metric

    def _fallbacks(self) -> Metric:
        metric = Metric("memotide_fallbacks", "Steps that went without their model.", "counter")
        counted = Fallback.objects.filter(workspace__in=self._workspaces())
        rows: Iterable[Any] = counted.values_list(WORKSPACE, "step").annotate(Sum("count"))
        for workspace, step, count in rows:
            metric.add_sample(f"{metric.name}_total", {"workspace": workspace, "step": step}, count)
        return metric

    def _by_workspace(self, rows: QuerySet, total: Any, default: Any = 0) -> dict[str, Any]:
        workspaces = self._workspaces()
        found = rows.filter(workspace__in=workspaces).values_list(WORKSPACE).annotate(total=total)
        return {workspace.name: default for workspace in workspaces} | dict(found)

    def _workspaces(self) -> Iterable[Workspace]:
        return [self.workspace] if self.workspace else Workspace.objects.all()


def _gauge(name: str, meaning: str, values: dict[str, float]) -> Metric:
    metric = Metric(f"memotide_{name}", meaning, "gauge")
    for workspace, value in values.items():
        metric.add_sample(metric.name, {"workspace": workspace}, value)
    return metric
