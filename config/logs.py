"""Log lines that say what failed and where, but hold nobody's words and no secret."""

import copy
import logging
import os
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from typing import Any

import psycopg
from gunicorn import glogging

from core.errors import Unavailable

FORMAT = "%(asctime)s %(levelname)s %(name)s %(message)s"

SECRETS = re.compile(
    r"""
      (?<=[Bb]earer\ ) \S+
    | (?<=://) [^/\s]* (?=@)    # the user and password in a URL
    | (?<=\S\?) \S+             # a query string: the admin's searches are people's words
    """,
    re.VERBOSE,
)
SECRET_VARIABLES = ("OPENAI_API_KEY", "MEMOTIDE_SECRET_KEY", "MEMOTIDE_METRICS_KEY")

# Connection, authorisation, resource and shutdown errors, whose texts quote no data.
PLAIN_SQLSTATE_CLASSES = ("08", "28", "53", "57")


class PrivateFormatter(logging.Formatter):
    """Leaves out the text of exceptions, since any of them may quote the data that it met."""

    def __init__(self) -> None:
        super().__init__(FORMAT)

    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        record.exc_text = None
        record.msg = _without_text(record.msg)
        if isinstance(record.args, tuple):
            record.args = tuple(map(_without_text, record.args))
        return _without_secrets(super().format(record))

    def formatException(self, exc_info: Any) -> str:
        return "\ncaused by:\n".join(
            "".join(traceback.format_tb(error.__traceback__)) + describe(error)
            for error in _causes(exc_info[1])
        )


class GunicornLogger(glogging.Logger):
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        for handler in self.error_log.handlers:
            handler.setFormatter(PrivateFormatter())

    def warning(self, msg: str, *args: Any, **kwargs: Any) -> None:
        # It quotes the bytes of a malformed request.
        if msg.startswith("Invalid request"):
            msg, args = "Invalid request", ()
        super().warning(msg, *args, **kwargs)


def describe(error: BaseException) -> str:
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    details = _safe_details(error)
    return f"{kind}: {details}" if details else kind


def log_uncaught_errors() -> None:
    logger = logging.getLogger("memotide")
    sys.excepthook = lambda _kind, error, _trace: logger.critical("Crashed", exc_info=error)
    threading.excepthook = lambda crash: logger.error("A thread crashed", exc_info=crash.exc_value)


def _safe_details(error: BaseException) -> str:
    if isinstance(error, psycopg.Error):
        return _database_details(error)
    if isinstance(error, OSError):
        return os.strerror(error.errno) if error.errno else ""
    return str(error) if isinstance(error, Unavailable | ImportError | NameError) else ""


def _database_details(error: psycopg.Error) -> str:
    state = error.sqlstate or ""
    if state.startswith(PLAIN_SQLSTATE_CLASSES) or (
        not state and isinstance(error, psycopg.OperationalError)
    ):
        return str(error).partition("\n")[0]
    names = (state, error.diag.table_name, error.diag.column_name, error.diag.constraint_name)
    return " ".join(filter(None, names))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _without_text(value: Any) -> Any:
    return describe(value) if isinstance(value, BaseException) else value


def _without_secrets(text: str) -> str:
    for name in SECRET_VARIABLES:
        # A local model server takes any key, and a placeholder like "x" is in every line.
        if len(secret := os.environ.get(name, "")) >= 8:
            text = text.replace(secret, "[hidden]")
    return SECRETS.sub("[hidden]", text)
