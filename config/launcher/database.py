"""The embedded database, shared by `up` and commands: the first in starts it, the last stops it."""

import hashlib
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from config.launcher import locks
from config.launcher.console import LaunchError, one_line, step
from config.launcher.postgres import ROLE, Postgres
from core import folders

PATIENCE = 120
PORT = 5432


class EmbeddedDatabase:
    def __init__(self, home: Path) -> None:
        self.folder = home / "postgres"
        self.log = self.folder / "server.log"
        # A socket's path is limited to about 100 bytes, so it cannot be under the home folder.
        self.sockets = Path("/tmp") / f"memotide-{hashlib.sha256(bytes(home)).hexdigest()[:16]}"
        self.url = f"postgresql://{ROLE}@/{ROLE}?host={self.sockets}&port={PORT}"
        self._postgres = Postgres(self.folder / "data")
        self._pid_file = self._postgres.data / "postmaster.pid"
        self._control_lock = self.folder / "control.lock"
        self._users_lock = self.folder / "users.lock"
        self._server_lock = self.folder / "server.lock"
        self._child: subprocess.Popen[bytes] | None = None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        folders.create(self.folder.parent, mode=0o711)
        folders.create(self.folder, mode=0o711)
        try:
            with locks.hold(self._users_lock, shared=True):
                self.ensure_running()
                yield
        finally:
            with locks.hold(self._control_lock):
                if not locks.is_held(self._users_lock):
                    self._stop()

    def ensure_running(self) -> None:
        with locks.hold(self._control_lock):
            # Backends of a killed server take a moment to notice, and a stopping one to finish.
            self._wait(lambda: self._is_ready() or not self._is_alive())
            if not self._is_alive():
                self._start()

    def has_died(self) -> bool:
        with locks.hold(self._control_lock):
            return not self._is_alive()

    def pid(self) -> int:
        return int(self._pid_file.read_text().split()[0])

    def _start(self) -> None:
        if not self._postgres.data.exists():
            self._create()
        self._postgres.account.private_folder(self.sockets)
        # No server lives, but PostgreSQL would believe these if their process id is in use again.
        self._pid_file.unlink(missing_ok=True)
        (self.sockets / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)
        self.log.touch(mode=0o600)
        with locks.hold(self._server_lock) as lock:
            self._child = self._postgres.spawn(self.sockets, self.log, lock)
        self._wait(lambda: self._is_ready() or not self._is_alive())
        if not self._is_alive():
            cause = one_line(" ".join(self.log.read_text(errors="replace").splitlines()[-2:]))
            raise LaunchError(f"The embedded database did not start: {cause} (see {self.log})")

    def _create(self) -> None:
        # Built aside, so that an interrupted first start leaves no half-made database.
        draft = Postgres(self.folder / "draft")
        shutil.rmtree(draft.data, ignore_errors=True)
        with step("Setting up PostgreSQL and pgvector"):
            draft.initialise()
        draft.data.rename(self._postgres.data)

    def _stop(self) -> None:
        if self._is_alive():
            with suppress(FileNotFoundError, ProcessLookupError):
                os.kill(self.pid(), signal.SIGINT)
            self._wait(lambda: not self._is_alive())
        with suppress(OSError):
            self.sockets.rmdir()

    def _is_alive(self) -> bool:
        if self._child:
            self._child.poll()
        return locks.is_held(self._server_lock)

    def _is_ready(self) -> bool:
        try:
            status = self._pid_file.read_text().split()[-1:]
            if self._is_alive() and status == ["ready"]:
                return self._answers()
        except OSError:
            pass
        return False

    def _answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.sockets / f".s.PGSQL.{PORT}")) == 0

    def _wait(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise LaunchError(f"The embedded database does not answer (see {self.log}).")
            time.sleep(0.05)


@contextmanager
def database_in_use() -> Iterator[EmbeddedDatabase | None]:
    """Keep the embedded database running, unless `DATABASE_URL` names another."""
    embedded = EmbeddedDatabase(folders.home())
    if os.environ.get("DATABASE_URL", "") not in ("", embedded.url):
        yield None
        return
    with embedded.in_use():
        yield embedded
