from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from conversations.api.own import check_readers
from core.api import WorkspaceView
from memory.search.asking import find_asker
from memory.search.query import Query
from memory.search.serializers import ResultsSerializer, SearchSerializer, represent_hits
from memory.search.service import search


class SearchView(WorkspaceView):
    personal = reading = ["POST"]

    @extend_schema(request=SearchSerializer, responses=ResultsSerializer)
    def post(self, request: Request) -> Response:
        """Rank the messages and memos that the audience may see."""
        body = self.body(SearchSerializer)
        who = {name: body.pop(name, None) for name in ("person", "session", "audience", "scope")}
        who["person"] = self.key.acting_as(who["person"])
        check_readers(self.key, session=who["session"], audience=who["audience"])
        asker, readers = find_asker(self.workspace, **who)
        hits = search(readers, Query(person=asker, **body))
        results = represent_hits(hits, readers)
        return Response({"results": results, "audience": readers.label, "degraded": hits.degraded})
