from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum

from django.db import transaction
from django.utils import timezone

from core.jobs.waking import wake_workers
from core.models import Job

Handler = Callable[[list[int]], None]


class Priority(IntEnum):
    LIVE = 0
    BULK = 100


@dataclass(frozen=True)
class JobKind:
    """A handler gets the ids of one workspace, and must be safe to run twice or on a gone row."""

    name: str
    handler: Handler
    batch: int = 1
    order: int = 5
    every: timedelta | None = None

    def __call__(self, ids: list[int]) -> None:
        self.handler(ids)

    def enqueue(
        self,
        workspace_id: int | None,
        ids: Iterable[int],
        *,
        priority: int = Priority.LIVE,
        delay: timedelta = timedelta(),
    ) -> None:
        """Record the work in the caller's transaction. Asking again replaces the first request."""
        jobs = [
            Job(
                workspace_id=workspace_id,
                kind=self.name,
                target=target,
                priority=priority + self.order,
                run_after=timezone.now() + delay,
            )
            for target in sorted(set(ids))
        ]
        Job.objects.bulk_create(
            jobs,
            update_conflicts=True,
            unique_fields=["kind", "target"],
            update_fields=["priority", "run_after", "requested", "attempts", "error", "failed_at"],
        )
        if jobs and not delay:
            transaction.on_commit(wake_workers)


KINDS: dict[str, JobKind] = {}


def job(*, batch: int = 1, order: int = 5) -> Callable[[Handler], JobKind]:
    """Declare a kind of job. Within one priority, a lower `order` runs first."""
    return lambda handler: _register(JobKind(_name(handler), handler, batch, order))


def periodic(*, every: timedelta) -> Callable[[Callable[[], object]], JobKind]:
    """Declare a job that runs once in each period, however many workers there are."""

    def declare(function: Callable[[], object]) -> JobKind:
        def handler(ids: list[int]) -> None:
            function()

        return _register(JobKind(_name(function), handler, order=0, every=every))

    return declare


def _name(function: Callable[..., object]) -> str:
    """Names are stored on rows, so renaming a handler needs a data migration."""
    return f"{function.__module__.partition('.')[0]}.{function.__name__}"


def _register(kind: JobKind) -> JobKind:
    KINDS[kind.name] = kind
    return kind
