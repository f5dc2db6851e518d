"""Tells a full disk from other faults of the database, so that it can be named and waited out."""

import math
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import OperationalError
from psycopg.errors import DiskFull

from core.errors import Unavailable

FULL = "The database's disk is full. Work resumes by itself once there is room."
#: PostgreSQL stops, reads and all, if it cannot add a 16 MB file to its log. So we stop sooner.
LEAST_FREE_BYTES = 48 * 2**20
REMEMBERED_SECONDS = 10

_refused_at = -math.inf


def caused(error: BaseException) -> bool:
    """Whether a full disk is why this was raised. If so, `is_full` remembers it."""
    global _refused_at
    if isinstance(error.__cause__, DiskFull):
        _refused_at = time.monotonic()
        return True
    return isinstance(error, OperationalError) and is_nearly_out_of_room()


def is_full() -> bool:
    """Of an outside server's disk we know only what it has lately refused."""
    return time.monotonic() - _refused_at < REMEMBERED_SECONDS or is_nearly_out_of_room()


def is_nearly_out_of_room() -> bool:
    """Only of the embedded database."""
    with suppress(OSError):
        folder = settings.EMBEDDED_DATABASE_HOME
        return folder is not None and shutil.disk_usage(folder).free < LEAST_FREE_BYTES
    return False


def require_room() -> None:
    if is_nearly_out_of_room():
        raise Unavailable(FULL)


@contextmanager
def skipped_if_full() -> Iterator[None]:
    """For a write that a read can do without."""
    try:
        yield
    except OperationalError as error:
        if not caused(error):
            raise
