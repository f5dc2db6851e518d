"""An actor for each queue. A message to one carries nothing: it only says that rows are waiting."""

import dramatiq

from core.jobs import Queue, drain
from core.jobs.waking import wake_workers

SLICE_SECONDS = 2


@dramatiq.actor(queue_name=Queue.EMBEDDING.value)
def embedding() -> None:
    _run_slice(Queue.EMBEDDING)


@dramatiq.actor(queue_name=Queue.EVOLUTION.value)
def evolution() -> None:
    _run_slice(Queue.EVOLUTION)


@dramatiq.actor(queue_name=Queue.SUMMARIES.value)
def summaries() -> None:
    _run_slice(Queue.SUMMARIES)


@dramatiq.actor(queue_name=Queue.MAINTENANCE.value)
def maintenance() -> None:
    _run_slice(Queue.MAINTENANCE)


@dramatiq.actor
def work() -> None:
    """Version 0.1 sent only this, on the default queue, and a broker may still hold some."""
    wake_workers(*Queue)


def _run_slice(queue: Queue) -> None:
    """Run due jobs for a moment, then hand on, so that a worker can stop between slices."""
    if drain(SLICE_SECONDS, queue=queue):
        wake_workers(queue)
