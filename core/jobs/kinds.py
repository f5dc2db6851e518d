from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from core.jobs.waking import wake_workers
from core.models import Job
from core.models.jobs import Priority, Queue

Handler = Callable[[list[int]], None]

#: In characters. A job of this size is not live, and a batch ends when it reaches it.
LARGE_SIZE = 10_000

REPLACED = ["queue", "priority", "size", "run_after", "requested", "attempts", "error", "failed_at"]

_running_at: ContextVar[Priority] = ContextVar("running_at", default=Priority.LIVE)


@dataclass(frozen=True)
class JobKind:
    """A handler gets the ids of one workspace, and must be safe to run twice or on a gone row."""

    name: str
    handler: Handler
    queue: Queue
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
        sizes: Mapping[int, int] | None = None,
        delay: timedelta = timedelta(),
    ) -> None:
        """Record the work in the caller's transaction. Asking again replaces the first request."""
        priority, sizes = max(priority, _running_at.get()), sizes or {}
        jobs = [
            Job(
                workspace_id=workspace_id,
                kind=self.name,
                target=target,
                queue=self.queue,
                priority=max(priority, priority_for(sizes.get(target, 0))) + self.order,
                size=sizes.get(target, 0),
                run_after=timezone.now() + delay,
            )
            for target in sorted(set(ids))
        ]
        Job.objects.bulk_create(
            jobs,
            update_conflicts=True,
            unique_fields=["kind", "target"],
            update_fields=REPLACED,
        )
        if jobs and not delay:
            transaction.on_commit(partial(wake_workers, self.queue))


KINDS: dict[str, JobKind] = {}


def job(
    *, queue: Queue = Queue.EVOLUTION, batch: int = 1, order: int = 5
) -> Callable[[Handler], JobKind]:
    """Declare a kind of job. Within one queue and priority, a lower `order` runs first."""
    return lambda handler: _register(JobKind(_name(handler), handler, queue, batch, order))


def periodic(*, every: timedelta) -> Callable[[Callable[[], object]], JobKind]:
    """Declare a job that runs once in each period, however many workers there are."""

    def declare(function: Callable[[], object]) -> JobKind:
        def handler(ids: list[int]) -> None:
            function()

        return _register(JobKind(_name(function), handler, Queue.MAINTENANCE, order=0, every=every))

    return declare


def priority_for(size: int) -> Priority:
    return Priority.LIVE if size < LARGE_SIZE else Priority.LARGE


@contextmanager
def running_at(priority: int) -> Iterator[None]:
    """What a job queues is no more urgent than itself, or an import would breed live work."""
    token = _running_at.set(Priority.of(priority))
    try:
        yield
    finally:
        _running_at.reset(token)


def _name(function: Callable[..., object]) -> str:
    """Names are stored on rows, so renaming a handler needs a data migration."""
    return f"{function.__module__.partition('.')[0]}.{function.__name__}"


def _register(kind: JobKind) -> JobKind:
    KINDS[kind.name] = kind
    return kind
