"""The OpenAI-compatible endpoint behind the LLM engine, remote embeddings and chat.

Importing this loads the SDK, 50 MB that the local engine never needs, so callers import it late.
"""

import functools
import json
import threading
import time
from contextlib import closing, suppress
from typing import Any

import httpx2
import openai
from django.conf import settings

from core.upstream.errors import UpstreamError, error_in, refusal_in

__all__ = ["UpstreamError", "call_model", "check_not_resting", "parse_json", "read_json", "send"]

# Given none, the SDK would read the variable itself, and take an empty one for an address.
DEFAULT_URL = "https://api.openai.com/v1"
CONNECTING = threading.Lock()


def client() -> openai.OpenAI:
    # Of two clients made at once, one would be collected, and closed under its response.
    with CONNECTING:
        return _client(settings.OPENAI_BASE_URL or DEFAULT_URL, settings.OPENAI_API_KEY)


def send(method: str, path: str, body: dict[str, Any] | None, timeout: float) -> httpx2.Response:
    """A successful response that has not been read yet. Raises UpstreamError."""
    call: Any = client().get if method == "GET" else functools.partial(client().post, body=body)
    try:
        return call(path, cast_to=httpx2.Response, options={"timeout": timeout}, stream=True)
    except openai.APIStatusError as error:
        raise refusal_in(error.response, parse_json(error.response.content)) from None
    except (openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _unreachable(error) from None


def read_json(response: httpx2.Response) -> dict[str, Any]:
    """The whole answer. Raises UpstreamError, also for an error that came with a 200."""
    try:
        with closing(response):
            answer = parse_json(response.read())
    except httpx2.HTTPError as error:
        raise _unreachable(error) from None
    if error_in(answer):
        raise refusal_in(response, answer)
    if not isinstance(answer, dict):
        raise UpstreamError("did not answer with JSON")
    return answer


def call_model(path: str, body: dict[str, Any], timeout: float) -> dict[str, Any]:
    """A call of Memotide's own, which leaves a model alone for as long as its server asked."""
    check_not_resting(body["model"])
    try:
        return read_json(send("POST", path, body, timeout))
    except UpstreamError as error:
        if error.retry_after:
            resting(settings.OPENAI_BASE_URL)[body["model"]] = (
                time.time() + error.retry_after,
                str(error),
            )
        raise


def check_not_resting(model: str) -> None:
    until, cause = resting(settings.OPENAI_BASE_URL).get(model, (0, ""))
    if (left := until - time.time()) > 0:
        raise UpstreamError(cause, retry_after=left)


def parse_json(content: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(content)
    return None


@functools.cache
def _client(base_url: str, api_key: str) -> openai.OpenAI:
    # The SDK's own retries would escape the daily cap and the deadlines.
    return openai.OpenAI(base_url=base_url, api_key=api_key or "none", max_retries=0)


@functools.cache
def resting(base_url: str) -> dict[str, tuple[float, str]]:
    """Until when each model is left alone, and why."""
    return {}


def _unreachable(error: Exception) -> UpstreamError:
    if isinstance(error, (openai.APITimeoutError, httpx2.TimeoutException)):
        return UpstreamError("did not answer in time")
    return UpstreamError("could not be reached", details={"message": str(error.__cause__ or error)})
