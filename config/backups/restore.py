import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from django.db import connection

from config import schema
from config.backups.tools import BackupFailed, first_line, programs, target
from config.launcher.maintenance import pause_servers
from conversations.models import Message, Person
from core.models import Workspace
from memory.models import Memo

PATIENCE = 30
PSQL_OPTIONS = ("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
PORTABLE = ("--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces")


def restore(*, path: Path, replace: bool) -> None:
    """Put a backup in place of the whole database, or change nothing."""
    _check_archive(path)
    if not replace and _holds_data():
        raise BackupFailed("This database holds data. Pass --replace to discard it and restore.")
    with pause_servers():
        tables = connection.introspection.django_table_names(only_existing=True)
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
        _wait_until_alone()
        _load(path, drop=[*tables, "django_migrations"])
        schema.migrate()
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


def _check_archive(path: Path) -> None:
    if not path.is_file():
        raise BackupFailed(f"There is no file {path}.")
    listing = subprocess.run([programs() / "pg_restore", "--list", path], capture_output=True)
    if f" {Workspace._meta.db_table} ".encode() not in listing.stdout:
        cause = first_line(listing.stderr) or "it has none of Memotide's tables"
        raise BackupFailed(f"{path} is not a Memotide backup: {cause}")


def _holds_data() -> bool:
    tables = connection.introspection.table_names()
    return any(
        model._meta.db_table in tables and model._base_manager.exists()
        for model in (Person, Message, Memo)
    )


def _wait_until_alone() -> None:
    # A server that kept running would mix what it has cached with the restored rows.
    deadline = time.monotonic() + PATIENCE
    with schema.direct_connection() as own:
        while own.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
            " AND application_name = 'memotide' AND pid <> pg_backend_pid()"
        ).fetchone():
            if time.monotonic() > deadline:
                raise BackupFailed("Stop the other web servers, workers and commands first.")
            time.sleep(0.2)


def _load(path: Path, *, drop: list[str]) -> None:
    folder, (database, environment) = programs(), target()
    tables = ", ".join(map(connection.ops.quote_name, drop))
    opening = f"BEGIN; SET client_min_messages = error; DROP TABLE IF EXISTS {tables} CASCADE;"
    opening += "DROP SCHEMA IF EXISTS dramatiq CASCADE;\n"
    with tempfile.TemporaryFile() as errors:
        psql = subprocess.Popen(
            [folder / "psql", database, *PSQL_OPTIONS],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=environment,
            bufsize=0,
        )
        assert psql.stdin
        read = None
        with psql, suppress(BrokenPipeError):
            psql.stdin.write(opening.encode())
            script = [str(folder / "pg_restore"), *PORTABLE, "--file=-", str(path)]
            read = subprocess.run(script, stdout=psql.stdin, stderr=errors)
            # psql's --single-transaction would commit the first half of a truncated file.
            if read.returncode == 0:
                psql.stdin.write(b"COMMIT;\n")
        if psql.returncode or read is None or read.returncode:
            errors.seek(0)
            raise BackupFailed(f"Nothing was restored: {first_line(errors.read())}")
