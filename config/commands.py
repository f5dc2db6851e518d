"""Runs a management command, with the database that it needs running and migrated."""

import signal
import sys
from contextlib import ExitStack

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError, connection

from config import schema
from config.launcher.console import LaunchError
from config.launcher.database import database_in_use

WITHOUT_DATABASE = {"check", "collectstatic", "diffsettings", "findstatic", "spectacular"}
WITHOUT_MIGRATING = {
    "backup",
    "dbshell",
    "makemigrations",
    "migrate",
    "restore",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
}
SERVERS_HELP = """
[servers]
    up        the database, a web server and a worker
    web       a web server alone
    worker    a worker alone"""


def run_command(name: str, arguments: list[str]) -> int:
    # Unwind on SIGTERM, so that a database started for this command is stopped again.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        django.setup()
        with ExitStack() as stack:
            if _needs_database(name, arguments):
                _open_database(stack, migrate=name not in WITHOUT_MIGRATING)
            execute_from_command_line(["memotide", name, *arguments])
    except ImproperlyConfigured as error:
        raise LaunchError(error) from error
    except OperationalError as error:
        raise LaunchError(f"The database failed: {error}") from error
    if name in ("help", "--help", "-h") and not arguments:
        print(SERVERS_HELP)
    return 0


def _needs_database(name: str, arguments: list[str]) -> bool:
    asks_for_help = not {"-h", "--help"}.isdisjoint(arguments)
    return name in get_commands() and name not in WITHOUT_DATABASE and not asks_for_help


def _open_database(stack: ExitStack, *, migrate: bool) -> None:
    stack.enter_context(database_in_use())
    stack.callback(connection.close_pool)  # type: ignore[attr-defined]
    schema.check_connection()
    if migrate:
        schema.migrate()
