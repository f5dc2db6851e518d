"""A worker holds jobs on a short lease that it keeps renewing, so a dead one's return soon."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import accumulate

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from core.jobs.kinds import KINDS, LARGE_SIZE
from core.models import Job
from core.models.jobs import TURN_ORDER

LEASE = timedelta(seconds=12)


@transaction.atomic
def claim(due: QuerySet[Job], *, after_workspace: int = 0) -> list[Job]:
    """The next workspace's most urgent job and others like it. One that has failed goes alone."""
    due = due.order_by(*TURN_ORDER).select_for_update(skip_locked=True)
    first = (after_workspace and due.filter(workspace__gt=after_workspace).first()) or due.first()
    if first is None:
        return []
    jobs = [first]
    if (batch := KINDS[first.kind].batch) > 1 and not first.attempts:
        alike = due.filter(kind=first.kind, priority=first.priority, workspace=first.workspace_id)
        jobs += alike.filter(queue=first.queue, attempts=0, pk__gt=first.pk)[: batch - 1]
        sizes = accumulate(job.size for job in jobs)
        del jobs[max(1, sum(size <= LARGE_SIZE for size in sizes)) :]
    # The attempt is counted up front, so that a job which kills its worker is counted too.
    Job.objects.filter(pk__in=[job.pk for job in jobs]).update(
        leased_until=timezone.now() + LEASE, requested=False, attempts=F("attempts") + 1
    )
    return jobs


@contextmanager
def renewing(job_ids: list[int]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            with suppress(Error):
                held = Job.objects.filter(pk__in=job_ids, leased_until__isnull=False)
                held.update(leased_until=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        finished.set()
