"""The web server: gunicorn, with one process and many threads."""

import argparse
from collections.abc import Callable
from typing import Any

from gunicorn.app.base import BaseApplication

from config.launcher.database import database_in_use
from config.launcher.listener import add_address_arguments, reserve

DRAINED_BYTES = 2**16


def _close_after_a_large_body(worker: Any, request: Any) -> None:
    """A refusal may leave the body unread, and gunicorn then hangs up without having said so.

    The client's next request on that connection would fail, so we say so in advance.
    """
    headers = dict(request.headers)
    if "TRANSFER-ENCODING" in headers or int(headers.get("CONTENT-LENGTH", 0)) >= DRAINED_BYTES:
        request.force_close()


OPTIONS = {
    # Each process loads its own models. A waiting request or a streamed chat holds a thread.
    "workers": 1,
    "worker_class": "gthread",
    "threads": 128,
    # Longer than clients and proxies keep an idle connection, so it is they who close it.
    "keepalive": 75,
    "pre_request": _close_after_a_large_body,
    "timeout": 120,
    "graceful_timeout": 5,
    # A path may hold two long ids in any script, percent-encoded.
    "limit_request_line": 8190,
    "loglevel": "warning",
    "logger_class": "config.logs.GunicornLogger",
    "control_socket_disable": True,
}


class WebServer(BaseApplication):
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        super().__init__()

    def load_config(self) -> None:
        for name, value in {**OPTIONS, "bind": f"fd://{self.descriptor}"}.items():
            self.cfg.set(name, value)

    def load(self) -> Callable[..., Any]:
        from config.wsgi import application

        return application


def web(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("memotide web", description="Run a web server alone.")
    add_address_arguments(parser)
    options = parser.parse_args(arguments)
    listener = reserve(options.host, options.port)
    with database_in_use():
        WebServer(listener.detach()).run()
    return 0
