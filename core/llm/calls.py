"""One call to the model, through the breaker and counted against the daily cap."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import openai
import pybreaker
from django.conf import settings
from pydantic import BaseModel

from core.connections import release_connection
from core.llm.errors import LlmUnavailable, LlmUnusable
from core.llm.spending import count_call, count_tokens
from core.models import Workspace
from core.upstream import describe_failure, openai_client

PROBE = threading.Lock()
MOST_TOKENS = 10**8


@functools.cache
def breaker() -> pybreaker.CircuitBreaker:
    return pybreaker.CircuitBreaker(
        fail_max=5, reset_timeout=30, exclude=[LlmUnusable], throw_new_error_on_trip=False
    )


def complete(
    workspace: Workspace, *, system: str, prompt: str, schema: type[BaseModel], timeout: float
) -> str:
    request = {
        "model": settings.MEMOTIDE_LLM_MODEL,
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": prompt}],
        "timeout": timeout,
    }
    extras = {
        "max_completion_tokens": workspace.policy.llm.reply_tokens,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": schema.__name__, "schema": schema.model_json_schema()},
        },
    }
    try:
        with _one_probe(), breaker().calling():
            # Some compatible servers refuse the extras, and the prompt states the schema anyway.
            reply = _send(workspace, request | extras)
            reply = _send(workspace, request) if reply is None else reply
    except pybreaker.CircuitBreakerError:
        raise LlmUnavailable("The LLM is failing, so calls to it are paused.") from None
    except openai.OpenAIError as error:
        raise LlmUnavailable(f"The LLM {describe_failure(error)}.") from None
    if reply is None:
        raise LlmUnusable("The LLM refused the request.")
    return reply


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


def _send(workspace: Workspace, request: dict[str, Any]) -> str | None:
    """The reply's text, empty if there is none to use; None if the request was refused."""
    count_call(workspace)
    release_connection()
    try:
        response = openai_client().chat.completions.create(**request)
    except openai.APIStatusError as error:
        if error.status_code in (400, 413, 422):
            return None
        raise
    except ValueError:
        return ""
    choice = next(iter(getattr(response, "choices", None) or []), None)
    text = getattr(getattr(choice, "message", None), "content", None)
    text = text if isinstance(text, str) else ""
    reported: Any = getattr(getattr(response, "usage", None), "total_tokens", None)
    # The SDK checks no types, and a count that is negative or not a number would break the cap.
    is_a_count = isinstance(reported, int) and 0 < reported < MOST_TOKENS
    estimate = (len(str(request["messages"])) + len(text)) // 3
    count_tokens(workspace, reported if is_a_count else estimate)
    return "" if getattr(choice, "finish_reason", None) == "length" else text
