"""Pass a request to the model and its answer back, byte for byte, reading the reply on the way."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Any

import httpx2
import openai
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse

from context.chat.protocol import Reply
from core.errors import Refusal
from core.upstream import describe_failure, openai_client

TIMEOUT_SECONDS = 600
EVENT_STREAM = "text/event-stream"

Keep = Callable[[str], None]


class UpstreamFailed(Refusal):
    status = 502
    code = "upstream_failed"


def forward(body: dict[str, Any], keep: Keep) -> HttpResponseBase:
    """`keep` gets the final reply's text before the client learns that it is complete."""
    try:
        response = openai_client().post(
            "/chat/completions",
            body=body,
            cast_to=httpx2.Response,
            options={"timeout": TIMEOUT_SECONDS},
            stream=True,
        )
        if EVENT_STREAM in response.headers.get("Content-Type", ""):
            headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
            return StreamingHttpResponse(_relay(response, keep), EVENT_STREAM, headers=headers)
        with closing(response):
            content = response.read()
    except openai.APIStatusError as error:
        return _refusal(error)
    except (openai.OpenAIError, httpx2.HTTPError) as error:
        raise UpstreamFailed(
            None, f"The model at OPENAI_BASE_URL {describe_failure(error)}."
        ) from None
    if not isinstance(completion := _parse(content), dict):
        raise UpstreamFailed(None, "The model at OPENAI_BASE_URL did not answer with JSON.")
    reply = Reply()
    reply.add(completion)
    keep(reply.final_text)
    return HttpResponse(content, "application/json")


def _refusal(error: openai.APIStatusError) -> HttpResponse:
    # Passed on as it is, this would look like a fault in the client's own key.
    if error.status_code in (401, 403):
        raise UpstreamFailed(None, "The model's server refused OPENAI_API_KEY.") from None
    body = _parse(error.response.content)
    if not (isinstance(body, dict) and isinstance(body.get("error"), dict)):
        raise UpstreamFailed(None, f"The model at OPENAI_BASE_URL {describe_failure(error)}.")
    headers = {n: v for n, v in error.response.headers.items() if n.lower() == "retry-after"}
    return HttpResponse(
        error.response.content, "application/json", status=error.status_code, headers=headers
    )


def _relay(response: httpx2.Response, keep: Keep) -> Iterator[bytes]:
    reply = Reply()
    try:
        for line in _lines(response):
            data = line.removeprefix(b"data:").strip() if line.startswith(b"data:") else b""
            if data == b"[DONE]":
                keep(reply.final_text)
                yield line + b"\n"
                return
            reply.add(_parse(data))
            yield line
        if reply.finished:
            keep(reply.final_text)
    except httpx2.HTTPError:
        error = {"message": "The model's stream broke off.", "type": "server_error"}
        yield b"\ndata: " + json.dumps({"error": error}).encode() + b"\n\n"
    finally:
        response.close()


def _lines(response: httpx2.Response) -> Iterator[bytes]:
    """Split as bytes: as text, a line would also end at separators that JSON may hold."""
    rest = b""
    for chunk in response.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from (line + b"\n" for line in lines)
    if rest:
        yield rest + b"\n"


def _parse(content: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(content)
    return None
