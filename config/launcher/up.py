"""`memotide up`: start the database, a web server and a worker, and replace any that dies."""

import argparse
import http.client
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import NoReturn
from urllib.parse import urlsplit

from config.launcher.child import Child
from config.launcher.console import LaunchError, say
from config.launcher.database import EmbeddedDatabase, database_in_use
from config.launcher.listener import add_address_arguments, local_url, reserve
from config.launcher.maintenance import servers_are_paused

TICK = 0.5
STOP_PATIENCE = 7
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def up(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("memotide up", description="Run all of Memotide.")
    add_address_arguments(parser)
    parser.add_argument("--demo", action="store_true", help="add a workspace of made-up people")
    options = parser.parse_args(arguments)
    _interrupt_on_stop_signals()
    try:
        with reserve(options.host, options.port) as listener, database_in_use() as database:
            return _prepare(listener, demo=options.demo) or _serve(listener, database)
    except KeyboardInterrupt:
        say("Memotide has stopped.")
        return 0


def _prepare(listener: socket.socket, *, demo: bool) -> int:
    status = _run("prepare", "--url", local_url(listener))
    return _run("load_demo") if demo and not status else status


def _run(*command: str) -> int:
    with _running(Child(*command)) as child:
        return child.wait()


def _serve(listener: socket.socket, database: EmbeddedDatabase | None) -> NoReturn:
    descriptor = listener.fileno()
    with ExitStack() as stack:
        web = stack.enter_context(_running(Child("web", str(descriptor), descriptors=[descriptor])))
        worker = stack.enter_context(_running(Child("worker")))
        # Both wind down at once, not one after the other.
        stack.callback(web.ask_to_stop)
        while not is_healthy(local_url(listener)):
            if web.exit_code() is not None:
                raise LaunchError("The web server did not start; its error is above.")
            _revive([worker], database)
            time.sleep(TICK / 5)
        print(f"Memotide is ready at {local_url(listener)}/", flush=True)
        while True:
            if servers_are_paused():
                _pause([web, worker])
            _revive([web, worker], database)
            time.sleep(TICK)


def _pause(children: list[Child]) -> None:
    say("Pausing the web server and the worker for a restore.")
    for child in children:
        child.ask_to_stop()
    for child in children:
        child.stop(STOP_PATIENCE)
    while servers_are_paused():
        time.sleep(TICK)
    for child in children:
        child.restart()


def _revive(children: list[Child], database: EmbeddedDatabase | None) -> None:
    if database and database.has_died():
        say("The database ended; starting it again.")
        try:
            database.ensure_running()
        except LaunchError as error:
            say(str(error))
            time.sleep(5)
    for child in children:
        if (code := child.exit_code()) is not None:
            say(f"The {child.name} process ended with status {code}; starting it again.")
            child.restart()


def is_healthy(url: str) -> bool:
    try:
        with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=5)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False


@contextmanager
def _running(child: Child) -> Iterator[Child]:
    try:
        yield child
    finally:
        child.ask_to_stop()
        child.stop(STOP_PATIENCE)


def _interrupt_on_stop_signals() -> None:
    def interrupt(*_: object) -> NoReturn:
        # A second signal must not cut the shutdown short and leave the database running.
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, interrupt)
