"""Finds client programs of the server's own version and points them at the database."""

import os
import shutil
import subprocess
from pathlib import Path

from django.db import connection
from psycopg.conninfo import make_conninfo

from config.launcher.postgres import MAJOR_VERSION, PACKAGES
from core.downloads import conda_environment


class BackupFailed(Exception):
    pass


def programs() -> Path:
    """An older pg_dump refuses the server, and a newer one writes SQL that the server refuses."""
    major = connection.pg_version // 10_000  # type: ignore[attr-defined]
    if installed := shutil.which("pg_dump"):
        version = subprocess.run([installed, "--version"], capture_output=True, text=True).stdout
        if f"(PostgreSQL) {major}." in version:
            return Path(installed).parent
    packages = PACKAGES if major == MAJOR_VERSION else [f"postgresql {major}.*"]
    return conda_environment(packages) / "bin"


def target() -> tuple[str, dict[str, str]]:
    """The argument that names the database, and an environment that holds its password."""
    parameters = {k: v for k, v in connection.get_connection_params().items() if isinstance(v, str)}
    environment = dict(os.environ)
    # Anyone on the machine can read a program's arguments.
    if password := parameters.pop("password", ""):
        environment["PGPASSWORD"] = password
    return f"--dbname={make_conninfo(**parameters)}", environment


def first_line(stderr: bytes) -> str:
    return stderr.decode(errors="replace").strip().partition("\n")[0]
