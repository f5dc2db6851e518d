"""Fills the file system under the database, checks what still works, and frees it again."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.stack import Stack

MB = 2**20
LARGEST_DISK = 2048 * MB
#: What is left when Memotide's own growth fills a disk, since it then stops writing.
NEARLY_NOTHING = 40 * MB
FULL_SECONDS = 15


@contextmanager
def home_on(disk: Path | None) -> Iterator[Path | None]:
    if disk is None:
        yield None
        return
    if shutil.disk_usage(disk).total > LARGEST_DISK or any(disk.iterdir()):
        raise SystemExit(f"{disk} will be filled, so it must be an empty disk of at most 2 GB.")
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        yield Path(folder) / "home"


def fill_for_a_while(stack: Stack, *, leave: int) -> None:
    """Meanwhile contexts must be answered, and the status must name the cause."""
    turn = {"person": "person-0", "text": "Where does my sister live?"}
    with stack.client() as client, tempfile.TemporaryFile(dir=stack.home.parent, buffering=0) as f:
        with suppress(OSError):
            while not leave or shutil.disk_usage(stack.home).free > leave:
                f.write(bytes(MB))
        until = time.monotonic() + FULL_SECONDS
        while time.monotonic() < until:
            context = client.post("/context/", json=turn).raise_for_status().json()
            status = client.get("/status/").raise_for_status().json()
            if "trace" not in context["degraded"] or "disk is full" not in str(status):
                raise RuntimeError(f"A full disk went unnoticed: {status}")
            time.sleep(0.5)
