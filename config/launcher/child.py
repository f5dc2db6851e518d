"""A process that `up` runs. It leads a process group, which ends whenever `up` does."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


class Child:
    def __init__(self, name: str, *arguments: str, descriptors: Sequence[int] = ()) -> None:
        self.name = name
        # -P: a `config` or `core` in the operator's working folder must not be imported.
        self._command = [sys.executable, "-P", "-m", "config.launcher.child", name, *arguments]
        self._descriptors = descriptors
        self._process = self._spawn()

    def exit_code(self) -> int | None:
        return self._process.poll()

    def wait(self) -> int:
        return self._process.wait()

    def restart(self) -> None:
        self.stop(patience=0)
        self._process = self._spawn()

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def stop(self, patience: float) -> None:
        assert self._process.stdin
        if self._process.stdin.closed:
            return
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def _spawn(self) -> subprocess.Popen[bytes]:
        environment = dict(os.environ)
        if (PROJECT / "manage.py").exists():
            paths = [str(PROJECT), environment.get("PYTHONPATH")]
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        return subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            env=environment,
            pass_fds=self._descriptors,
            start_new_session=True,
        )


def _end_with_parent() -> None:
    # Only `up` holds the other end of this pipe, and it never writes.
    os.read(0, 1)
    os.killpg(0, signal.SIGKILL)


def _main(name: str, *arguments: str) -> int:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if name == "web":
        from config.launcher.web import WebServer

        WebServer(int(arguments[0])).run()
        return 0
    from config.cli import main

    return main([name, *arguments])


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
