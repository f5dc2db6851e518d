"""One call to the model, through the breaker and counted against the daily cap."""

import functools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pybreaker
from django.conf import settings
from pydantic import BaseModel

from core.connections import release_connection
from core.llm.dialects import Dialect, accepted
from core.llm.errors import LlmUnavailable, LlmUnusable
from core.llm.spending import count_call, count_tokens
from core.models import Workspace
from core.upstream import UpstreamError, call_model, check_not_resting
from core.upstream.errors import RequestRefused

PROBE = threading.Lock()
MOST_TOKENS = 10**8


class Breaker(pybreaker.CircuitBreaker):
    #: Why the last call failed. A pause would otherwise hide it from whoever must mend it.
    cause = "is failing"


@functools.cache
def breaker() -> Breaker:
    harmless: list[Any] = [LlmUnusable, RequestRefused, lambda e: getattr(e, "retry_after", 0)]
    return Breaker(
        fail_max=5,
        reset_timeout=30,
        exclude=harmless,
        throw_new_error_on_trip=False,
    )


def complete(
    workspace: Workspace, *, system: str, prompt: str, schema: type[BaseModel], timeout: float
) -> str | None:
    """The reply's text, or None if it was cut off."""
    try:
        with _one_probe(), breaker().calling():
            return _negotiate(workspace, system, prompt, schema, time.monotonic() + timeout)
    except pybreaker.CircuitBreakerError:
        raise LlmUnavailable(f"The LLM {breaker().cause}. Calls to it are paused.") from None
    except RequestRefused as error:
        named = [name for name in settings.MEMOTIDE_LLM_EXTRA if name in error.message]
        what = f"{named[0]} of MEMOTIDE_LLM_EXTRA" if named else "the request"
        raise LlmUnusable(f"The LLM {error} and refused {what}.", error.message) from None
    except UpstreamError as error:
        breaker().cause = str(error)
        raise LlmUnavailable(f"The LLM {error}.", error.message, error.retry_after) from None


@contextmanager
def _one_probe() -> Iterator[None]:
    """pybreaker lets every thread through while half open."""
    if breaker().current_state == pybreaker.STATE_CLOSED:
        yield
        return
    if not PROBE.acquire(blocking=False):
        raise pybreaker.CircuitBreakerError
    try:
        yield
    finally:
        PROBE.release()


def _negotiate(
    workspace: Workspace, system: str, prompt: str, schema: type[BaseModel], deadline: float
) -> str | None:
    known = accepted(settings.OPENAI_BASE_URL, settings.MEMOTIDE_LLM_MODEL)
    proven = known.get(schema.__name__)
    dialect = proven or [Dialect(), *known.values()][-1]
    reply_tokens = workspace.policy.llm.reply_tokens
    while True:
        request = dialect.request(
            system=system, prompt=prompt, schema=schema, reply_tokens=reply_tokens
        )
        try:
            reply = _send(workspace, request, max(deadline - time.monotonic(), 0.001))
        except RequestRefused as error:
            # Once these fields have passed, a refusal that names none is about the text.
            other = dialect.mended(error.message) or (None if proven else dialect.plainer())
            if other is None:
                raise
            dialect = other
        else:
            known[schema.__name__] = dialect
            return reply


def _send(workspace: Workspace, request: dict[str, Any], timeout: float) -> str | None:
    check_not_resting(request["model"])  # A call that is not made must not count.
    count_call(workspace)
    release_connection()
    answer = call_model("/chat/completions", request, timeout)
    choice = _at(answer, "choices", 0)
    text = _at(choice, "message", "content")
    if isinstance(text, list):  # Mistral's reasoning models answer in parts.
        text = "".join(str(_at(part, "text") or "") for part in text)
    text = text if isinstance(text, str) else ""
    reported = _at(answer, "usage", "total_tokens")
    # A count that is negative or not a number would break the cap.
    is_a_count = isinstance(reported, int) and 0 < reported < MOST_TOKENS
    estimate = (len(str(request["messages"])) + len(text)) // 3
    count_tokens(workspace, reported if is_a_count else estimate)
    return None if _at(choice, "finish_reason") == "length" else text


def _at(value: Any, *path: str | int) -> Any:
    try:
        return functools.reduce(lambda inner, key: inner[key], path, value)
    except (LookupError, TypeError):
        return None
