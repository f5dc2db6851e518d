import dramatiq

from core.jobs import drain

SLICE_SECONDS = 2


@dramatiq.actor
def work() -> None:
    """Run due jobs for a moment, then hand on, so that a worker can stop between slices."""
    if drain(SLICE_SECONDS):
        work.send()
