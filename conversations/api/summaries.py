from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.api.readers import AsPerson, named_reader
from conversations.audiences import readers_for
from conversations.models import Summary
from conversations.selectors import get_session
from conversations.summaries import summary_for, themes_for
from core.api import WorkspaceView


class SessionSummarySerializer(serializers.Serializer):
    narrative = serializers.CharField(allow_blank=True)
    themes = serializers.ListField(child=serializers.CharField())
    emotional_journey = serializers.CharField(allow_blank=True)
    unresolved_topics = serializers.ListField(child=serializers.CharField())
    message_count = serializers.IntegerField(help_text="How many messages it stands for.")
    updated_at = serializers.DateTimeField(allow_null=True)


class SummaryView(WorkspaceView):
    personal = ["GET"]
    queries = {"GET": AsPerson}

    @extend_schema(responses=SessionSummarySerializer)
    def get(self, request: Request, session: str) -> Response:
        """What `person`, or else all the session's people, may see. A short one has only themes."""
        row = get_session(self.workspace, session)
        readers = named_reader(self) or readers_for(self.workspace, session=row)
        summary = summary_for(row, readers) or Summary(themes=themes_for(row, readers))
        return Response(SessionSummarySerializer(summary).data)
