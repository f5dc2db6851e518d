"""Errors that no view handled, in the API's own shape."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

from core.api.errors import error_body


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request could not be read."
    if isinstance(exception, DisallowedHost):
        message = "Unknown host name. Add it to MEMOTIDE_ALLOWED_HOSTS on the server."
    return JsonResponse(error_body("invalid", None, message), status=400)


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path.startswith("/api/"):
        return defaults.server_error(request)
    message = "Something went wrong. The server's log says where."
    return JsonResponse(error_body("server_error", None, message), status=500)
