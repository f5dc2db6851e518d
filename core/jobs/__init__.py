"""Background work. Rows record what is still to do; the broker only wakes workers."""

from core.jobs.kinds import Priority, job, periodic
from core.jobs.runner import drain, retry_jobs

__all__ = ["Priority", "drain", "job", "periodic", "retry_jobs"]
