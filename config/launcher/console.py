"""What the launcher tells the person who started it."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


class LaunchError(Exception):
    """A problem for the operator to mend. It is shown as one line, with no traceback."""


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


@contextmanager
def step(description: str) -> Iterator[None]:
    started = time.monotonic()
    say(f"{description} ...")
    yield
    if (seconds := time.monotonic() - started) >= 1:
        say(f"  done in {seconds:.0f} s")


def one_line(text: object) -> str:
    return " ".join(str(text).split())
