from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from core.api.authentication import KeyAuthentication
from core.api.pagination import read_page
from core.api.parsers import BoundedJSONParser
from core.api.permissions import KeyPermission
from core.api.serializers import StrictSerializer
from core.api.throttling import KeyThrottle
from core.errors import Invalid
from core.models import ApiKey, Workspace


class WorkspaceView(APIView):
    """A route that acts inside the workspace of the request's key."""

    authentication_classes = [KeyAuthentication]
    permission_classes = [KeyPermission]
    throttle_classes = [KeyThrottle]
    parser_classes = [BoundedJSONParser]

    #: The query string that each method takes, as {"GET": serializer}. Others take none.
    queries: dict[str, type[StrictSerializer]] = {}
    #: The methods that a person's key may use. `person` in the path and the query string is then
    #: checked here, and the view answers for the rest.
    personal: Sequence[str] = ()
    #: The methods other than GET that a read-only key may use.
    reading: Sequence[str] = ()

    key: ApiKey
    workspace: Workspace
    query: dict[str, Any]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assert isinstance(request.auth, ApiKey)
        self.key, self.workspace = request.auth, request.auth.workspace
        for name, values in request.query_params.lists():
            if len(values) > 1:
                raise Invalid(name, "It is given more than once.")
        method = "GET" if request.method == "HEAD" else request.method
        query = self.queries.get(method or "", StrictSerializer)
        self.query = self.validated(query, request.query_params.dict())
        self.key.acting_as(kwargs.get("person"))
        if person := self.key.acting_as(self.query.get("person")):
            self.query["person"] = person

    def body(self, serializer: type[BaseSerializer]) -> dict[str, Any]:
        return self.validated(serializer, self.request.data)

    def page(
        self,
        rows: QuerySet,
        serializer: type[BaseSerializer],
        order: Sequence[str] = ("pk",),
        **context: Any,
    ) -> Response:
        page, cursor = read_page(
            rows, order=order, cursor=self.query.get("cursor"), limit=self.query["limit"]
        )
        link = cursor and replace_query_param(self.request.build_absolute_uri(), "cursor", cursor)
        results = serializer(page, many=True, context=context).data
        return Response({"results": results, "next": link})

    def validated(self, serializer: type[BaseSerializer], data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise Invalid(None, "The body must be a JSON object.")
        bound = serializer(data=data, context={"workspace": self.workspace})
        bound.is_valid(raise_exception=True)
        return bound.validated_data
