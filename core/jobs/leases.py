"""A worker holds jobs on a short lease that it keeps renewing, so a dead one's return soon."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error, connection, transaction
from django.db.models import F
from django.utils import timezone

from core.jobs.kinds import KINDS
from core.models import Job

LEASE = timedelta(seconds=12)


@transaction.atomic
def claim(kinds: Collection[str]) -> list[Job]:
    """The most urgent job and others like it. One that has failed before goes alone."""
    queue = (
        Job.objects.claimable()
        .filter(kind__in=kinds)
        .order_by("priority", "id")
        .select_for_update(skip_locked=True)
    )
    first = queue.first()
    if first is None:
        return []
    jobs = [first]
    if (batch := KINDS[first.kind].batch) > 1 and not first.attempts:
        alike = queue.filter(kind=first.kind, priority=first.priority, workspace=first.workspace_id)
        jobs += alike.filter(attempts=0, pk__gt=first.pk)[: batch - 1]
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
