"""Which job a thread takes next, so that no workspace can keep another waiting.

Live work goes first, and the rest never has all of a queue's threads. In each of the two,
workspaces take turns, one batch each; within a workspace, the most urgent goes first.
"""

import math
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext

from core.jobs.leases import claim
from core.models import Job
from core.models.jobs import Queue

DEFAULT_THREADS = 3
#: For this long after a live job, more are expected, and bulk work leaves them the processor.
BUSY_SECONDS = 10
#: A bulk batch waits this long for the live jobs that are running, and then starts all the same.
GIVE_WAY_SECONDS = 2


class Turns:
    """What one process remembers about one queue. With no queue, it serves them all."""

    live_at = -math.inf
    _live_running = 0
    _live_ended = threading.Condition()

    def __init__(self, queue: Queue | None) -> None:
        self.queue = queue
        self.threads = DEFAULT_THREADS
        self._last_served = {True: 0, False: 0}
        self._in_bulk = 0
        self._lock = threading.Lock()

    @contextmanager
    def next_batch(self, kinds: Collection[str]) -> Iterator[list[Job]]:
        """Claimed jobs, to be run inside the block. There are none if this thread should rest."""
        if jobs := self._claim(kinds, live=True):
            with self._running_live() if jobs[0].workspace_id else nullcontext():
                yield jobs
            return
        with self._lock:
            self._in_bulk += 1
            has_room = self._in_bulk <= self._bulk_threads()
        try:
            if jobs := self._claim(kinds, live=False) if has_room else []:
                with Turns._live_ended:
                    Turns._live_ended.wait_for(lambda: not Turns._live_running, GIVE_WAY_SECONDS)
            yield jobs
        finally:
            with self._lock:
                self._in_bulk -= 1

    @contextmanager
    def _running_live(self) -> Iterator[None]:
        with Turns._live_ended:
            Turns.live_at = time.monotonic()
            Turns._live_running += 1
        try:
            yield
        finally:
            with Turns._live_ended:
                Turns._live_running -= 1
                Turns._live_ended.notify_all()

    def _bulk_threads(self) -> int:
        is_busy = time.monotonic() - Turns.live_at < BUSY_SECONDS
        return max(1, self.threads // 2 if is_busy else self.threads - 1)

    def _claim(self, kinds: Collection[str], *, live: bool) -> list[Job]:
        due = Job.objects.claimable().filter(kind__in=kinds, live=live)
        if self.queue:
            due = due.filter(queue=self.queue)
        jobs = claim(due, after_workspace=self._last_served[live])
        self._last_served[live] = (jobs and jobs[0].workspace_id) or 0
        return jobs


TURNS = {queue: Turns(queue) for queue in (None, *Queue)}
