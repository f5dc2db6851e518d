import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import dramatiq
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from config.logs import log_uncaught_errors
from config.warm_up import load_embedder
from core import language
from core.jobs import Queue
from core.jobs.turns import DEFAULT_THREADS, TURNS
from core.tasks import work

STOP_PATIENCE_MS = 4_000
#: Besides one for each thread: the clock's, and one to renew leases with.
SPARE_CONNECTIONS = 2


class Command(BaseCommand):
    help = "Run a worker alone: embedding, evolution, summaries, maintenance and the schedule."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queues",
            nargs="+",
            choices=Queue.values,
            default=Queue.values,
            metavar="QUEUE",
            help=f"only some of: {' '.join(Queue.values)}",
        )
        parser.add_argument(
            "--threads",
            type=int,
            default=DEFAULT_THREADS,
            help="jobs at a time in each queue (%(default)s)",
        )

    def handle(self, *, queues: list[str], threads: int, **options: Any) -> None:
        if threads < 1:
            raise CommandError("--threads must be at least 1.")
        chosen = [queue for queue in Queue if queue in queues]
        log_uncaught_errors()
        _widen_pool(len(chosen) * threads + SPARE_CONNECTIONS)
        load_embedder()
        if Queue.EVOLUTION in chosen:
            language.parse("Ready.")
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        broker = dramatiq.get_broker()
        # Rows do the waiting, so these would only cost a connection each.
        broker.delay_queues.clear()
        # Each queue's worker adds a middleware of its own, which Dramatiq takes for a slip.
        broker.logger.addFilter(lambda record: "same type twice" not in str(record.msg))
        broker.emit_after("process_boot")
        # Dramatiq's own command adds two supervising processes, which `up` has no use for.
        workers = [_start(broker, queue, threads) for queue in chosen]
        stopping.wait()
        with ThreadPoolExecutor(len(workers)) as pool:
            list(pool.map(lambda worker: worker.stop(timeout=STOP_PATIENCE_MS), workers))
        broker.close()


def _start(broker: dramatiq.Broker, queue: Queue, threads: int) -> dramatiq.Worker:
    """Threads of its own, so that one queue's backlog never delays another."""
    TURNS[queue].threads = threads
    names = {queue.value, work.queue_name} if queue == Queue.MAINTENANCE else {queue.value}
    worker = dramatiq.Worker(broker, queues=names, worker_threads=threads)
    worker.start()
    return worker


def _widen_pool(size: int) -> None:
    pool = connection.pool  # type: ignore[attr-defined]
    pool.resize(pool.min_size, max(pool.max_size, size))
