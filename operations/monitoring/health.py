"""Probes. They come by address and over plain HTTP, so they are answered before any such check."""

from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse

from core.embeddings import active_model, embedder_for
from core.errors import Unavailable

View = Callable[[HttpRequest], HttpResponse]


def answer_probes(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        return PROBES.get(request.path.rstrip("/"), get_response)(request)

    return middleware


def is_alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


def can_search(request: HttpRequest) -> HttpResponse:
    try:
        embedder_for(active_model().name)
    except Error:
        return JsonResponse({"status": "unavailable", "cause": "database"}, status=503)
    except Unavailable:
        return JsonResponse({"status": "unavailable", "cause": "embedder"}, status=503)
    return JsonResponse({"status": "ok"})


PROBES: dict[str, View] = {"/livez": is_alive, "/healthz": can_search}
