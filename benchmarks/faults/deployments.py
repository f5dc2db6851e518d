"""Two set-ups, and the faults that can strike each."""

import itertools
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg
import redis

from benchmarks.faults.disk import NEARLY_NOTHING, fill_for_a_while, home_on
from benchmarks.processes import children
from benchmarks.stack import Stack, free_port, is_healthy, wait_until
from core.downloads import conda_environment


@dataclass(frozen=True)
class Deployment:
    stack: Stack
    urls: list[str]
    faults: dict[str, Callable[[], object]]


@contextmanager
def embedded(disk: Path | None = None) -> Iterator[Deployment]:
    def empty_queue() -> None:
        with psycopg.connect(stack.database_url) as connection:
            connection.execute("DELETE FROM dramatiq.queue")

    with home_on(disk) as home, Stack(home=home) as stack:
        faults = _kills(stack, [stack.process.pid]) | {"empty the queue": empty_queue}
        yield Deployment(stack, [stack.url], faults | _full_disk(stack, disk))


@contextmanager
def on_redis(disk: Path | None = None) -> Iterator[Deployment]:
    """Two web servers and two workers: a second `up` on the same database and broker."""
    with (
        home_on(disk) as home,
        _Redis() as broker,
        Stack({"MEMOTIDE_BROKER_URL": broker.url}, home=home) as stack,
    ):
        url = f"http://127.0.0.1:{(port := free_port())}"
        with stack.spawn("up", "--port", str(port)) as second:
            try:
                wait_until(lambda: is_healthy(url), "the second web server", timeout=300)
                faults = _kills(stack, [stack.process.pid, second.pid])
                faults |= {"empty the queue": broker.client.flushall, "kill Redis": broker.crash}
                yield Deployment(stack, [stack.url, url], faults | _full_disk(stack, disk))
            finally:
                second.terminate()


def _full_disk(stack: Stack, disk: Path | None) -> dict[str, Callable[[], object]]:
    if disk is None:
        return {}
    return {
        "nearly fill the disk": lambda: fill_for_a_while(stack, leave=NEARLY_NOTHING),
        "fill the disk": lambda: fill_for_a_while(stack, leave=0),
    }


def _kills(stack: Stack, supervisors: list[int]) -> dict[str, Callable[[], object]]:
    # Gunicorn's supervising process and the one that serves are killed in turn.
    turn = itertools.cycle([0, -1])

    def kill_each(name: str, position: int = 0) -> None:
        for supervisor in supervisors:
            children(supervisor, name)[position].kill()

    return {
        "kill the worker": lambda: kill_each("worker"),
        "kill the web server": lambda: kill_each("web", next(turn)),
        "kill the database": lambda: psutil.Process(stack.database.pid()).kill(),
    }


class _Redis:
    """A server on loopback that keeps nothing on disk."""

    def __init__(self) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def __enter__(self) -> "_Redis":
        program = shutil.which("redis-server") or (
            conda_environment(["redis-server"]) / "bin" / "redis-server"
        )
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([program, *options], stdout=subprocess.DEVNULL)
        wait_until(self._answers, "Redis")
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def crash(self) -> None:
        """Kill it and start it again, as a service manager would."""
        self.__exit__()
        self.__enter__()

    def _answers(self) -> bool:
        with suppress(redis.ConnectionError):
            return bool(self.client.ping())
        return False
