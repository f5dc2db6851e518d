"""The one shape of every error: {"error": {"code", "field", "message"}}."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt
from psycopg.errors import ForeignKeyViolation
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from core import disk
from core.errors import Clash, NotFound, Refusal, Unavailable
from core.text import storable

CAUSES_SHOWN = 10


class ErrorDetailSerializer(serializers.Serializer):
    code = serializers.CharField()
    field = serializers.CharField(allow_null=True)
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer):
    error = ErrorDetailSerializer()


def error_body(code: str, field: str | None, message: str) -> dict[str, Any]:
    return storable({"error": {"code": code, "field": field, "message": message}})


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler as drf_handler  # It imports our settings.

    if isinstance(error, exceptions.ValidationError):
        found = list(islice(causes(error.detail), CAUSES_SHOWN))
        message = " ".join(f"{field}: {cause}" if field else cause for field, cause in found)
        return Response(error_body("invalid", found[0][0] or None, message), 400)
    if isinstance(error, OperationalError | InterfaceError):
        down = "The database is unavailable. Try again."
        error = Unavailable(disk.FULL if disk.caused(error) else down)
    if isinstance(error.__cause__, ForeignKeyViolation):
        error = Clash(None, "Something that the request names has just been deleted.")
    if isinstance(error, Http404):
        error = NotFound(None, "Not found.")
    if isinstance(error, exceptions.UnsupportedMediaType):
        error = exceptions.UnsupportedMediaType("", "Send 'Content-Type: application/json'.")
    if isinstance(error, Refusal):
        return Response(error_body(error.code, error.field, str(error)), error.status)
    if isinstance(error, exceptions.APIException) and (response := drf_handler(error, context)):
        response.data = error_body(error.default_code, None, str(error.detail))
        return response
    return None


def causes(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Flatten DRF's nested errors to pairs such as ("messages[2].at", "...")."""
    if isinstance(detail, dict):
        for key, nested in detail.items():
            if isinstance(key, int):
                yield from causes(nested, f"{path}[{key}]")
            elif key == "non_field_errors":
                yield from causes(nested, path)
            else:
                yield from causes(nested, f"{path}.{key}" if path else key)
    elif isinstance(detail, list):
        for index, nested in enumerate(detail):
            yield from causes(nested, path if isinstance(nested, str) else f"{path}[{index}]")
    else:
        yield path, str(detail)


@csrf_exempt
def unknown_route(request: HttpRequest) -> JsonResponse:
    path = request.path_info
    other = path.removesuffix("/") if path.endswith("/") else f"{path}/"
    if not path.startswith("/api/v1/"):
        hint = "The API and OpenAI's routes are under /api/v1, MCP is at /mcp, and mem0's at /mem0."
    elif path == "/api/v1/" or resolve(other).func is unknown_route:
        hint = "See /api/docs/ for those that Memotide has."
    else:
        hint = "Routes end with a slash." if other.endswith("/") else "This one has no last slash."
    message = f"No such route: {request.method} {path[:200]}. {hint}"
    return JsonResponse(error_body("not_found", None, message), status=404)
