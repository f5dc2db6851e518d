import time

from django.db.models import Max

from core.connections import release_connection
from core.models import Job, Workspace
from core.models.jobs import Priority

TIMEOUT_SECONDS = 300
STALLED_SECONDS = 10
LEVEL = Priority.LARGE - Priority.LIVE
GENERATIONS = 3  # A message's jobs, the jobs that those queue, and theirs.


def wait_for_jobs(workspace: Workspace, *, priority: int) -> bool:
    """Wait for the work queued so far and what follows from it. False if it did not finish.

    Later or less urgent work is not waited for, or a busy workspace would never answer.
    """
    start = time.monotonic()
    jobs = Job.objects.filter(workspace=workspace, priority__lt=priority + LEVEL)
    failed = jobs.failed().count()
    for _ in range(GENERATIONS):
        last = jobs.pending().aggregate(last=Max("pk"))["last"]
        while last and (owed := jobs.pending().filter(pk__lte=last)).exists():
            waited = time.monotonic() - start
            stalled = waited > STALLED_SECONDS and owed.exclude(error="").exists()
            if stalled or waited > TIMEOUT_SECONDS:
                return False
            release_connection()
            time.sleep(min(0.02 + waited / 20, 0.5))
    return jobs.failed().count() <= failed
