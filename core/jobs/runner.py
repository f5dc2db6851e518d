import logging
import math
import time
import traceback
from datetime import timedelta
from pathlib import Path

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from core import disk
from core.errors import Unavailable
from core.jobs.kinds import KINDS, running_at
from core.jobs.leases import renewing
from core.jobs.turns import TURNS
from core.jobs.waking import wake_workers
from core.models import Job
from core.models.jobs import Queue

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
UNAVAILABLE_PAUSE = timedelta(seconds=5)


def drain(seconds: float = math.inf, *, queue: Queue | None = None) -> bool:
    """Run due jobs, of one queue or of all. True if the time ran out before the work did."""
    deadline = time.monotonic() + seconds
    kinds = set(KINDS)
    while not disk.is_nearly_out_of_room():
        with TURNS[queue].next_batch(kinds) as jobs:
            if not jobs:
                break
            if not _run(jobs):
                kinds.remove(jobs[0].kind)
        if time.monotonic() > deadline:
            return True
    return False


def retry_jobs(*, jobs: QuerySet[Job]) -> int:
    transaction.on_commit(lambda: wake_workers(*Queue))
    return jobs.update(failed_at=None, attempts=0, error="", run_after=timezone.now())


def _run(jobs: list[Job]) -> bool:
    """False if something that this kind of job needs is down."""
    first, ids = jobs[0], [job.pk for job in jobs]
    rows = Job.objects.filter(pk__in=ids)
    if first.attempts >= MAX_ATTEMPTS:
        _record_failure(rows, first, first.error or "Its worker stopped on every attempt.")
        return True
    try:
        with renewing(ids), running_at(first.priority):
            KINDS[first.kind]([job.target for job in jobs])
    except Unavailable as error:
        _postpone(rows, first, error)
        return False
    except Exception as error:
        if disk.caused(error):
            _postpone(rows, first, Unavailable(disk.FULL))
            return False
        _record_failure(rows, first, _describe(error))
    else:
        # A job that was asked for again while it ran may have missed the change, so it stays.
        rows.filter(requested=False).delete()
        rows.update(leased_until=None)
    return True


def _postpone(rows: QuerySet[Job], first: Job, error: Unavailable) -> None:
    """Give the attempt back. On a full disk even that may have to wait."""
    logger.warning("%s is waiting: %s", first.kind, error)
    later = timezone.now() + max(UNAVAILABLE_PAUSE, timedelta(seconds=error.retry_after))
    while True:
        with disk.skipped_if_full():
            rows.update(
                leased_until=None, attempts=first.attempts, run_after=later, error=str(error)
            )
            return
        connection.close()
        time.sleep(1)


def _record_failure(rows: QuerySet[Job], first: Job, error: str) -> None:
    logger.error("%s failed: %s", first, error)
    now = timezone.now()
    rows.update(
        leased_until=None, error=error, run_after=now + timedelta(seconds=2**first.attempts)
    )
    rows.filter(attempts__gte=MAX_ATTEMPTS).update(failed_at=now)


def _describe(error: Exception) -> str:
    """The type and the place. An exception's own message may quote someone's text."""
    frames = traceback.extract_tb(error.__traceback__)[2:]
    shown = frames if len(frames) <= 8 else frames[:5] + frames[-3:]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in shown)
    return f"{type(error).__name__} at {places}"
