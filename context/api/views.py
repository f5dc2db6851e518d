from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from context.api.requests import ContextRequestSerializer
from context.api.responses import ContextSerializer
from context.build import build_context
from context.turn.request import ContextRequest
from conversations.api.own import check_readers
from core.api import WorkspaceView


class ContextView(WorkspaceView):
    personal = reading = ["POST"]

    @extend_schema(request=ContextRequestSerializer, responses=ContextSerializer)
    def post(self, request: Request) -> Response:
        """Build the prompt for one turn. This stores no message."""
        body = self.body(ContextRequestSerializer)
        body["person"] = self.key.acting_as(body.get("person"))
        asked = ContextRequest(**body)
        check_readers(self.key, session=asked.session, audience=asked.audience)
        context = build_context(self.workspace, asked, record=not self.key.read_only)
        return Response(ContextSerializer(context, context={"readers": context.turn.readers}).data)
