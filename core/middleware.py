import threading

import dramatiq


class Clock(dramatiq.Middleware):
    """Runs the schedule and the sweep for as long as a Dramatiq worker runs."""

    def __init__(self) -> None:
        self.stopping = threading.Event()

    def after_worker_boot(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        # The broker and its middleware are built before Django's models can be imported.
        from core.jobs.schedule import run_clock

        threading.Thread(target=run_clock, args=[self.stopping], name="clock", daemon=True).start()

    def before_worker_shutdown(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        self.stopping.set()
