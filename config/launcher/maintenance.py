"""Lets a command ask a running `up` to stop its web server and worker for a while."""

from pathlib import Path
from typing import BinaryIO

from config.launcher import locks
from core import folders


def pause_servers() -> BinaryIO:
    """`up` starts them again once the returned file is closed, or its holder dies."""
    return locks.hold(_lock_file())


def servers_are_paused() -> bool:
    return locks.is_held(_lock_file())


def _lock_file() -> Path:
    return folders.create(folders.home(), mode=0o711) / "maintenance.lock"
