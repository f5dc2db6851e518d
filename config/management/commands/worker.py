import signal
import threading
from typing import Any

import dramatiq
from django.core.management.base import BaseCommand, CommandParser

from config.logs import log_uncaught_errors
from config.warm_up import load_embedder
from core import language

STOP_PATIENCE_MS = 4_000


class Command(BaseCommand):
    help = "Run a worker alone: embedding, capture, summaries and the schedule."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--threads", type=int, default=3, help="jobs at a time (%(default)s)")

    def handle(self, *, threads: int, **options: Any) -> None:
        log_uncaught_errors()
        load_embedder()
        language.parse("Ready.")
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        broker = dramatiq.get_broker()
        broker.emit_after("process_boot")
        # Dramatiq's own command adds two supervising processes, which `up` has no use for.
        worker = dramatiq.Worker(broker, worker_threads=threads)
        worker.start()
        stopping.wait()
        worker.stop(timeout=STOP_PATIENCE_MS)
        broker.close()
