import threading

import dramatiq


class Ticker(dramatiq.Middleware):
    """Runs the schedule and the sweep for as long as a Dramatiq worker runs."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.thread: threading.Thread | None = None

    def after_worker_boot(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        # The broker and its middleware are built before Django's models can be imported.
        from core.jobs.schedule import run_clock

        if self.thread is None:  # Each queue has a Dramatiq worker, and they share one clock.
            self.thread = threading.Thread(target=run_clock, args=[self.stopping], daemon=True)
            self.thread.start()

    def before_worker_shutdown(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        self.stopping.set()
