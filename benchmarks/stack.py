"""The real `up`, in a temporary home on a free port, for benchmarks and end-to-end tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

import httpx2

from config.launcher.database import EmbeddedDatabase
from config.launcher.up import is_healthy
from core import folders

MEMOTIDE = (sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py"))
NOT_INHERITED = ("MEMOTIDE_", "OPENAI_", "DATABASE_URL", "DJANGO_SETTINGS_MODULE", "PYTHONPATH")


class Stack:
    """`with Stack(env={...}) as stack:` serves at `stack.url`, and leaves nothing behind."""

    def __init__(
        self,
        env: Mapping[str, str] | None = None,
        *,
        home: Path | None = None,
        command: Sequence[str] = MEMOTIDE,
    ) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="memotide-stack-")).resolve()
        self.home = home.resolve() if home else self.folder / "the home"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = command
        self.env = {
            **{name: v for name, v in os.environ.items() if not name.startswith(NOT_INHERITED)},
            "MEMOTIDE_HOME": str(self.home),
            "MEMOTIDE_CACHE": str(folders.cache()),
            **(env or {}),
        }
        self.database = EmbeddedDatabase(self.home)
        self.database_url = self.env.get("DATABASE_URL", self.database.url)
        self._log = self.folder / "up.log"
        self._keys: dict[str, str] = {}

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        self.process = self.spawn("up", "--port", str(self.port))
        wait_until(self._has_started, "the stack to start", timeout=600)

    def stop(self) -> None:
        if hasattr(self, "process"):
            self.process.terminate()
            self.process.wait(60)

    def spawn(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Start a command in the background, writing to the stack's output. The caller ends it."""
        with self._log.open("ab") as log:
            command = [*self.command, *arguments]
            return subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log)

    def output(self) -> str:
        return self._log.read_text()

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*self.command, *arguments]
        return subprocess.run(command, env=self.env, capture_output=True, text=True)

    def manage(self, *arguments: str) -> str:
        """Run a command that must succeed, and return what it printed."""
        done = self.run(*arguments)
        if done.returncode:
            raise RuntimeError(f"{arguments[0]} failed:\n{done.stderr}")
        return done.stdout

    def key(self, workspace: str = "default") -> str:
        if workspace not in self._keys:
            self._keys[workspace] = self.manage("create_key", workspace).splitlines()[-1]
        return self._keys[workspace]

    def client(self, workspace: str = "default") -> httpx2.Client:
        headers = {"Authorization": f"Bearer {self.key(workspace)}"}
        base_url = f"{self.url}/api/v1"
        return httpx2.Client(base_url=base_url, headers=headers, timeout=120, trust_env=False)

    def settle(self, client: httpx2.Client, timeout: float = 900) -> None:
        def is_idle() -> bool:
            return bool(client.get("/status/").raise_for_status().json()["pending"] == 0)

        wait_until(is_idle, "background work to finish", timeout)

    def _has_started(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"up ended with status {self.process.returncode}:\n{self.output()}")
        return is_healthy(self.url)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def wait_until(condition: Callable[[], object], what: str, timeout: float = 60) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout:.0f} s for {what}.")
        time.sleep(0.2)
