"""Install a pinned requirements file into .venv unless that is done, then become its Python."""

import fcntl
import hashlib
import os
import subprocess
import sys
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
VENV = PROJECT / ".venv"
PYTHON = VENV / "bin" / "python"


def ensure_installed(requirements: Path) -> None:
    pins = b"".join(path.read_bytes() for path in sorted(PROJECT.glob("requirements*.txt")))
    wanted = hashlib.sha256(pins).hexdigest()
    stamp = VENV / f"{requirements.name}.installed"
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted):
            install(requirements)
            stamp.write_text(wanted)


def install(requirements: Path) -> None:
    started = time.monotonic()
    print(f"Installing {requirements.name} into .venv ...", file=sys.stderr)
    if not PYTHON.exists() or run(PYTHON, "-m", "pip", "--version").returncode:
        require("create .venv", run(sys.executable, "-m", "venv", "--clear", VENV))
    if not installed_with_uv(requirements):
        require("install the Python packages", pip("install", "-r", requirements))
    print(f"  done in {time.monotonic() - started:.0f} s", file=sys.stderr)


def installed_with_uv(requirements: Path) -> bool:
    """uv is several times faster than pip, but would ignore an index that pip is told to use."""
    if ".index-url=" in pip("config", "list").stdout or pip("install", "uv").returncode:
        return False
    uv = run(PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON, "-r", requirements)
    return uv.returncode == 0


def pip(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return run(PYTHON, "-m", "pip", "--disable-pip-version-check", "--retries=2", *arguments)


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def require(action: str, done: subprocess.CompletedProcess[str]) -> None:
    if done.returncode:
        cause = done.stderr.strip().splitlines()[-1:] or done.stdout.split()
        offline = " (the package index cannot be reached)" if "Retrying" in done.stderr else ""
        sys.exit(f"Could not {action}{offline}: {' '.join(cause)}")


if __name__ == "__main__":
    try:
        ensure_installed(PROJECT / sys.argv[1])
    except KeyboardInterrupt:
        sys.exit(130)
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ['PATH']}"
    os.execv(PYTHON, [PYTHON, *sys.argv[2:]])
