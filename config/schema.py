"""Checks that the database can hold Memotide, and keeps its tables up to date."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.core.management import call_command
from django.db import ProgrammingError, connection
from django.db.migrations.executor import MigrationExecutor

from config.launcher.console import LaunchError, step

SETUP_LOCK = zlib.crc32(b"memotide.setup")
OLDEST_PGVECTOR = (0, 8)
POOLER = (
    "DATABASE_URL names a connection pooler, which refused Memotide's startup options. Use the "
    "database's direct address, or PgBouncer with pool_mode = session and "
    "ignore_startup_parameters = options."
)


def direct_connection() -> psycopg.Connection:
    return psycopg.connect(**connection.get_connection_params(), autocommit=True)


def check_connection() -> None:
    """Connect past the pool, which would retry for a long time and then hide the cause."""
    try:
        direct_connection().close()
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        if "unsupported startup parameter" in cause.lower():
            raise LaunchError(POOLER) from error
        raise LaunchError(f"Cannot reach the database (check DATABASE_URL): {cause}") from error


def migrate() -> None:
    if not _is_behind():
        return
    with setup_lock():
        if _is_behind():
            _check_pgvector()
            try:
                with step("Migrating the database"):
                    call_command("migrate", interactive=False, verbosity=0)
            except ProgrammingError as error:
                raise LaunchError(f"Could not migrate the database: {error}") from error


@contextmanager
def setup_lock() -> Iterator[None]:
    """Let one process at a time, on any machine, set the database up."""
    with direct_connection() as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [SETUP_LOCK])
        yield


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _check_pgvector() -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT coalesce(installed_version, default_version)"
            " FROM pg_available_extensions WHERE name = 'vector'"
        )
        (version,) = cursor.fetchone() or ("",)
    if not version or tuple(map(int, version.split(".")[:2])) < OLDEST_PGVECTOR:
        raise LaunchError(f"The database needs pgvector 0.8 or newer; it has {version or 'none'}.")
