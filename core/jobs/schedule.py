"""The clock inside every worker: it queues periodic jobs and sweeps up overdue ones."""

import logging
import threading

from django.db import connection, transaction
from django.utils import timezone

from core import disk
from core.jobs.kinds import KINDS, JobKind
from core.jobs.waking import wake_workers
from core.models import Job, Schedule
from core.models.jobs import Queue

logger = logging.getLogger(__name__)

TICK_SECONDS = 2


def tick() -> None:
    now = timezone.now()
    due_at = dict(Schedule.objects.values_list("kind", "due_at"))
    for kind in KINDS.values():
        if kind.every and due_at.get(kind.name, now) <= now:
            _queue_once(kind)
    due = Job.objects.claimable().filter(kind__in=KINDS)
    wake_workers(*(queue for queue in Queue if due.filter(queue=queue).exists()))


@transaction.atomic
def _queue_once(kind: JobKind) -> None:
    assert kind.every
    now = timezone.now()
    Schedule.objects.get_or_create(kind=kind.name, defaults={"due_at": now})
    # Several workers may see it due; the conditional update lets one through.
    if Schedule.objects.filter(kind=kind.name, due_at__lte=now).update(due_at=now + kind.every):
        kind.enqueue(None, [0])


def run_clock(stopping: threading.Event) -> None:
    while not stopping.wait(TICK_SECONDS):
        try:
            if not disk.is_nearly_out_of_room():
                tick()
        except Exception as error:
            logger.warning("The schedule skipped a tick (%s).", type(error).__name__)
        finally:
            connection.close()
