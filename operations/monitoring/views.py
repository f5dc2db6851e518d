from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from rest_framework.request import Request
from rest_framework.views import APIView

from core.api.authentication import KeyAuthentication
from core.api.permissions import KeyPermission
from core.models import ApiKey
from operations.monitoring.metrics import Metrics


class MetricsAuthentication(KeyAuthentication):
    def authenticate(self, request: Request) -> Any:
        key, sent = settings.MEMOTIDE_METRICS_KEY, request.headers.get("Authorization", "")
        if key and constant_time_compare(sent, f"Bearer {key}"):
            return None
        return super().authenticate(request)


class MetricsView(APIView):
    """An API key reads its own workspace's metrics, and MEMOTIDE_METRICS_KEY everyone's."""

    authentication_classes = [MetricsAuthentication]
    permission_classes = [KeyPermission]
    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # Scrapers accept text, and only errors are JSON.
        return super().perform_content_negotiation(request, force=True)

    def get(self, request: Request) -> HttpResponse:
        workspace = request.auth.workspace if isinstance(request.auth, ApiKey) else None
        text = generate_latest(Metrics(workspace))
        return HttpResponse(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)
