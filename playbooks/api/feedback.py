from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WorkspaceView
from memory.models import Memo
from playbooks import services
from playbooks.api.serializers import FeedbackSerializer
from playbooks.selectors import get_trace


class FeedbackView(WorkspaceView):
    personal = ["POST"]

    @extend_schema(request=FeedbackSerializer, responses=FeedbackSerializer)
    def post(self, request: Request, context: str) -> Response:
        """Rate a context and mark its memos. Each field sent replaces its earlier value."""
        said = self.body(FeedbackSerializer)
        trace = services.record_feedback(
            trace=get_trace(self.workspace, context, self.key.person), **said
        )
        marked = Memo.objects.filter(pk__in=trace.helpful + trace.harmful).order_by("pk")
        names = marked.values_list("pk", "external_id")
        return Response(
            {
                "rating": trace.rating,
                "helpful": [name for pk, name in names if pk in trace.helpful],
                "harmful": [name for pk, name in names if pk in trace.harmful],
            }
        )
