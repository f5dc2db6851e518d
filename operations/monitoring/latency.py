"""How long this web process takes over each API route."""

import time
from collections.abc import Callable
from http import HTTPMethod

from django.http import HttpRequest, HttpResponse
from prometheus_client import Histogram

from core.models import ApiKey

View = Callable[[HttpRequest], HttpResponse]

REQUEST_SECONDS = Histogram(
    "memotide_request_seconds",
    "Time until an API response starts.",
    ["workspace", "method", "route", "status"],
    buckets=[0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60],
    registry=None,
)


def time_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        # Labels take only values that the server chose: the route's pattern, never its ids.
        if (match := request.resolver_match) and match.route.startswith("api/v1/"):
            key = getattr(request, "auth", None)
            REQUEST_SECONDS.labels(
                workspace=key.workspace.name if isinstance(key, ApiKey) else "",
                method=request.method if request.method in HTTPMethod.__members__ else "OTHER",
                route=f"/{match.route}",
                status=response.status_code,
            ).observe(time.perf_counter() - started)
        return response

    return middleware
