"""The web server's socket. `up` owns it, so clients queue while a dead server is replaced."""

import argparse
import errno
import socket
import time

from config.launcher.console import LaunchError

# The web server of an `up` that was killed a moment ago may still hold the port.
PATIENCE = 1.5


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to serve on (%(default)s)")
    parser.add_argument("--port", default=8000, type=int, help="port to serve on (%(default)s)")


def reserve(host: str, port: int) -> socket.socket:
    """Bind without listening: connections are refused until the web server takes over."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        _bind(listener, host, port)
    except (OSError, OverflowError) as error:
        listener.close()
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise LaunchError(f"Port {port} is already in use. Pick another with --port.") from None
        raise LaunchError(f"Cannot serve on {host} port {port}: {error}") from None
    # While the option is set, a second `up` could bind the same port.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _bind(listener: socket.socket, host: str, port: int) -> None:
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return listener.bind((host, port))
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                raise
        time.sleep(0.1)
