"""The processes of one running `up`."""

from contextlib import suppress
from dataclasses import dataclass

import psutil

from benchmarks.stack import Stack


@dataclass(frozen=True)
class Memory:
    """In MB. `summed` counts a shared page in every process that maps it; `resident`, once."""

    resident: float
    summed: float


def children(parent: int, name: str) -> list[psutil.Process]:
    """The worker; or gunicorn's supervising process and then the one that serves."""
    found = []
    for process in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if name in process.cmdline():
                found.append(process)
    return found


def everything(stack: Stack) -> set[psutil.Process]:
    roots = [psutil.Process(stack.process.pid), psutil.Process(stack.database.pid())]
    return {process for root in roots for process in (root, *root.children(recursive=True))}


def is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


def memory(stack: Stack) -> Memory:
    """Linux only, since it reads proportional set sizes."""
    sizes = []
    for process in everything(stack):
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_full_info())
    return Memory(sum(size.pss for size in sizes) / 1e6, sum(size.rss for size in sizes) / 1e6)
