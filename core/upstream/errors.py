"""Reads an error in any of the shapes that model servers give it."""

import json
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

LONGEST_WAIT = 3600
# Gemini and Anthropic send these with a 400, which otherwise blames the request.
BAD_KEY = re.compile(r"API[ _]key[ _](not valid|invalid|expired)|(valid|incorrect) API key", re.I)
NO_CREDIT = re.compile(r"credit balance is too low|insufficient_quota")


class UpstreamError(Exception):
    """Its text completes "The model ...", and is safe to store and to log.

    `details` is the server's own error in OpenAI's shape, and may quote the prompt or the key.
    """

    def __init__(
        self,
        cause: str,
        *,
        status: int | None = None,
        details: dict[str, Any] | None = None,
        retry_after: float = 0,
    ) -> None:
        super().__init__(cause)
        self.status = status
        self.details = details or {}
        self.retry_after = retry_after

    @property
    def message(self) -> str:
        return self.details.get("message", "")


class KeyRefused(UpstreamError):
    pass


class RequestRefused(UpstreamError):
    """The same request would be refused again, but another may pass."""


def error_in(answer: Any) -> Any:
    """The error that an answer holds, whatever its status said."""
    # Gemini wraps it in a list. OpenRouter may put it in a choice, after the text so far.
    answer = answer[0] if isinstance(answer, list) and answer else answer
    if not isinstance(answer, dict):
        return None
    return answer.get("error") or error_in(answer.get("choices"))


def refusal_in(response: httpx2.Response, answer: Any) -> UpstreamError:
    details = _details(error_in(answer) or answer)
    status = response.status_code
    if response.is_success:
        status = details["code"] if details.get("code") in range(400, 600) else 502
    said = json.dumps(details)
    # OpenRouter's moderation answers 403, and says what it flagged.
    is_flagged = status == 403 and "flagged_input" in said
    kind, cause = UpstreamError, f"answered {status}"
    if status == 402 or NO_CREDIT.search(said):
        cause += ": the account is out of credit"
    elif (status in (401, 403) and not is_flagged) or (status == 400 and BAD_KEY.search(said)):
        kind, cause = KeyRefused, f"{cause} and refused OPENAI_API_KEY"
    elif status in (400, 413, 422) or is_flagged:
        kind = RequestRefused
    elif status == 404:
        cause += ": check the model's name and OPENAI_BASE_URL"
    wait = _seconds_to_wait(response.headers.get("Retry-After", ""), said)
    return kind(cause, status=status, details=details, retry_after=min(wait, LONGEST_WAIT))


def _details(error: Any) -> dict[str, Any]:
    """Mistral and vLLM have `message` at the top, and Mistral's may be an object."""
    error = {"message": error} if isinstance(error, str) else error
    if not isinstance(error, dict) or not (message := error.get("message") or error.get("detail")):
        return {}
    return error | {"message": message if isinstance(message, str) else json.dumps(message)}


def _seconds_to_wait(header: str, said: str) -> float:
    # Gemini gives the delay in the body.
    if found := re.fullmatch(r"(\d+(\.\d+)?)", header) or re.search(r'"retryDelay": "(\d+)', said):
        return float(found[1])
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    return 0
