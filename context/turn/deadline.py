"""Runs model calls side by side, and stops waiting for them when the turn's time is up."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from django.db import connections

from core.llm import LlmError

T = TypeVar("T")
logger = logging.getLogger(__name__)


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        #: Why each step that has no answer has none.
        self.causes: dict[str, str] = {}

    @property
    def degraded(self) -> list[str]:
        return list(self.causes)

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def start(self, call: Callable[[float], T]) -> Future[T]:
        """Begin `call(seconds left)` in a thread.

        A client's timeout bounds each read, not the whole call, so only a thread that can be
        left behind holds the deadline against a server that trickles.
        """
        executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="context")
        future = executor.submit(_run, call, self.remaining)
        executor.shutdown(wait=False)
        return future

    def result(self, step: str, future: Future[T]) -> T | None:
        """The call's answer, or None, with the step listed as degraded."""
        try:
            return future.result(timeout=self.remaining)
        except LlmError as error:
            self.causes[step] = str(error)
        except TimeoutError:
            self.causes[step] = "The LLM did not answer in time."
        except Exception:
            # The local engine has an answer ready, so no fault here is worth failing a turn.
            logger.exception("The LLM step %s failed", step)
            self.causes[step] = "Memotide failed. See its log."
        return None


def _run(call: Callable[[float], T], seconds: float) -> T:
    if not seconds:
        raise TimeoutError
    try:
        return call(seconds)
    finally:
        connections.close_all()
