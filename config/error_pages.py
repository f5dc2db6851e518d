"""Errors that no view handled, in the API's own shape."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

from config.chunked import API_PATHS
from core.api.errors import error_body, unknown_route


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request could not be read."
    if isinstance(exception, DisallowedHost):
        message = "Unknown host name. Add it to MEMOTIDE_ALLOWED_HOSTS on the server."
    return JsonResponse(error_body("invalid", None, message), status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/admin/") or "text/html" in request.headers.get("Accept", ""):
        return defaults.page_not_found(request, exception)
    return unknown_route(request)


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path.startswith(API_PATHS):
        return defaults.server_error(request)
    message = "Something went wrong. The server's log says where."
    return JsonResponse(error_body("server_error", None, message), status=500)
