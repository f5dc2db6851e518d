"""Background work. Rows record what is still to do; the broker only wakes workers.

kinds.py declares and queues a job, turns.py chooses the next, and runner.py runs it. The actors
that call the runner are in core/tasks.py.
"""

from core.jobs.kinds import job, periodic
from core.jobs.runner import drain, retry_jobs
from core.models.jobs import Priority, Queue

__all__ = ["Priority", "Queue", "drain", "job", "periodic", "retry_jobs"]
