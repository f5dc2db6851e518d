from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import (
    IdField,
    PageQuery,
    StrictSerializer,
    TextField,
    TimeField,
    WorkspaceView,
    page_of,
)
from core.errors import Forbidden, NotFound
from core.services import revoke_key
from operations.keys.service import issue_key


class KeyInSerializer(StrictSerializer):
    name = TextField(max_length=50, required=False, help_text="What it is for.")
    person = IdField(required=False, allow_null=True, help_text="It acts as this person alone.")
    read_only = serializers.BooleanField(required=False)  # type: ignore[assignment]
    expires_at = TimeField(required=False, allow_null=True)


class KeySerializer(serializers.Serializer):
    id = serializers.CharField(source="prefix")
    name = serializers.CharField()
    person = serializers.CharField(source="person.external_id", allow_null=True)
    read_only = serializers.BooleanField()  # type: ignore[assignment]
    expires_at = serializers.DateTimeField(source="expiry_date", allow_null=True)
    created_at = serializers.DateTimeField(source="created")


class NewKeySerializer(KeySerializer):
    key = serializers.CharField(help_text="It cannot be shown again.")


class KeysView(WorkspaceView):
    queries = {"GET": PageQuery}

    @extend_schema(operation_id="keys_list", responses=page_of(KeySerializer))
    def get(self, request: Request) -> Response:
        """The keys that have not been revoked, without their secrets."""
        keys = self.workspace.api_keys.filter(revoked=False).select_related("person")
        # The primary key holds the hash, which must stay out of a cursor.
        return self.page(keys, KeySerializer, ("created", "prefix"))

    @extend_schema(request=KeyInSerializer, responses={201: NewKeySerializer})
    def post(self, request: Request) -> Response:
        """Create a key. It expires no later than the one that creates it."""
        body, latest = self.body(KeyInSerializer), self.key.expiry_date
        body["expires_at"] = body.get("expires_at") or latest
        if latest and body["expires_at"] > latest:
            raise Forbidden("expires_at", "A key cannot create one that outlives it.")
        secret = issue_key(workspace=self.workspace, **body)
        key = self.workspace.api_keys.get(prefix=secret.partition(".")[0])
        return Response({**KeySerializer(key).data, "key": secret}, 201)


class KeyView(WorkspaceView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Revoke a key, for good."""
        if not (row := self.workspace.api_keys.filter(prefix=key, revoked=False).first()):
            raise NotFound("key", "There is no key with this id.")
        revoke_key(key=row)
        return Response(status=204)
