"""Pass a request to the model and its answer back, byte for byte, reading the reply on the way."""

import json
import math
from collections.abc import Callable, Iterator
from typing import Any

import httpx2
from django.http import HttpResponse, HttpResponseBase, JsonResponse, StreamingHttpResponse

from context.chat.protocol import ChatReply
from core.errors import Refusal
from core.upstream import UpstreamError, parse_json, read_json, send
from core.upstream.errors import KeyRefused

TIMEOUT_SECONDS = 600
LISTING_SECONDS = 30
EVENT_STREAM = "text/event-stream"

Keep = Callable[[str], None]


class UpstreamFailed(Refusal):
    status = 502
    code = "upstream_failed"


def forward(path: str, body: dict[str, Any], reply: ChatReply, keep: Keep) -> HttpResponseBase:
    """`keep` gets the final reply's text before the client learns that it is complete."""
    try:
        response = send("POST", path, body, TIMEOUT_SECONDS)
        if EVENT_STREAM in response.headers.get("Content-Type", ""):
            headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
            return StreamingHttpResponse(
                _relay(response, reply, keep), EVENT_STREAM, headers=headers
            )
        completion = read_json(response)
    except UpstreamError as error:
        return pass_on(error)
    reply.add(completion)
    keep(reply.final_text)
    return HttpResponse(response.content, "application/json")


def fetch(path: str) -> HttpResponse:
    try:
        return JsonResponse(read_json(send("GET", path, None, LISTING_SECONDS)))
    except UpstreamError as error:
        return pass_on(error)


def pass_on(error: UpstreamError) -> HttpResponse:
    """The server's own error, in the shape that OpenAI's clients read."""
    cause = f"The model at OPENAI_BASE_URL {error}."
    # Passed on as it is, a refused key would look like a fault in the client's own.
    if (
        isinstance(error, KeyRefused)
        or not (error.details or error.retry_after)
        or not error.status
    ):
        raise UpstreamFailed(None, cause) from None
    headers = {"Retry-After": str(math.ceil(error.retry_after))} if error.retry_after else {}
    body = {"error": error.details or {"message": cause}}
    return JsonResponse(body, status=error.status, headers=headers)


def _relay(response: httpx2.Response, reply: ChatReply, keep: Keep) -> Iterator[bytes]:
    try:
        for line in _lines(response):
            data = line.removeprefix(b"data:").strip() if line.startswith(b"data:") else b""
            reply.add(parse_json(data))
            if data == b"[DONE]" or reply.ended:
                keep(reply.final_text)
                yield line + b"\n"
                return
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
