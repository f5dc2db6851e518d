from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from context.api.requests import ContextRequestSerializer
from context.api.responses import ContextSerializer
from context.build import build_context
from context.turn.request import ContextRequest
from core.api import WorkspaceView


class ContextView(WorkspaceView):
    @extend_schema(request=ContextRequestSerializer, responses=ContextSerializer)
    def post(self, request: Request) -> Response:
        """Build the prompt for one turn. This stores no message."""
        asked = ContextRequest(**self.body(ContextRequestSerializer))
        context = build_context(self.workspace, asked)
        return Response(ContextSerializer(context, context={"readers": context.turn.readers}).data)
