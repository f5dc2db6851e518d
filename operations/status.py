from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core import disk
from core.api import WorkspaceView
from core.models import Job


class FallbackSerializer(serializers.Serializer):
    step = serializers.CharField()
    cause = serializers.CharField()
    count = serializers.IntegerField()


class StatusSerializer(serializers.Serializer):
    pending = serializers.IntegerField(help_text="0 once all background work is done.")
    failed = serializers.IntegerField(help_text="Jobs set aside. The admin can retry them.")
    errors = serializers.ListField(  # type: ignore[assignment]
        child=serializers.CharField(), required=False, help_text="Why work is waiting or failed."
    )
    fallbacks = FallbackSerializer(
        many=True, required=False, help_text="Steps that went without their model today (UTC)."
    )


class StatusView(WorkspaceView):
    personal = ["GET"]

    @extend_schema(responses=StatusSerializer)
    def get(self, request: Request) -> Response:
        """The workspace's background work."""
        jobs = Job.objects.filter(workspace=self.workspace)
        status: dict[str, object] = {
            "pending": jobs.pending().count(),
            "failed": jobs.failed().count(),
        }
        errors = list(jobs.exclude(error="").values_list("error", flat=True).distinct()[:5])
        if disk.is_full() and disk.FULL not in errors:
            errors.insert(0, disk.FULL)
        if errors:
            status["errors"] = errors
        today = self.workspace.fallbacks.filter(day=timezone.now().date()).order_by("-count", "pk")
        if fallbacks := FallbackSerializer(today, many=True).data:
            status["fallbacks"] = fallbacks
        return Response(status)
