from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import services
from conversations.api.fields import EmotionSerializer, people_field
from conversations.api.message_serializers import MessageRefSerializer
from conversations.api.own import check_private, own_session, readers_of, session_joined
from conversations.api.readers import AsPerson, PageAsPerson, list_readers, named_reader
from conversations.models import Session
from conversations.selectors import get_message, get_person, get_session
from core.api import (
    ChoiceField,
    IdField,
    MetadataField,
    ScopeField,
    StrictSerializer,
    WorkspaceView,
    page_of,
)
from core.errors import Forbidden, Invalid, NotFound


class BranchSerializer(StrictSerializer):
    session = IdField()
    message = IdField()


class SessionChangeSerializer(StrictSerializer):
    kind = ChoiceField(Session.Kind.choices, required=False, help_text="It never changes.")
    scope = ScopeField(help_text="The default for its later messages.")
    stage = serializers.IntegerField(min_value=0, max_value=4, required=False, allow_null=True)
    linked_session = IdField(
        required=False, allow_null=True, help_text="For a reflection: its partner session."
    )
    metadata = MetadataField(required=False)


class SessionInSerializer(SessionChangeSerializer):
    id = IdField(required=False)
    people = people_field(required=False)
    branched_from = BranchSerializer(required=False, allow_null=True, help_text="Makes a thread.")


class SessionSerializer(serializers.Serializer):
    id = serializers.CharField(source="external_id")
    kind = serializers.ChoiceField(Session.Kind.choices)
    people = serializers.SerializerMethodField()
    scope = ScopeField(required=True)
    stage = serializers.IntegerField(allow_null=True)
    last_mode = serializers.CharField(allow_blank=True)
    last_emotion = EmotionSerializer(allow_null=True)
    branched_from = MessageRefSerializer(allow_null=True)
    linked_session = serializers.CharField(source="linked_session.external_id", allow_null=True)
    metadata = MetadataField()
    created_at = serializers.DateTimeField()

    def get_people(self, session: Session) -> list[str]:
        return sorted(person.external_id for person in session.people.all())


class SessionsView(WorkspaceView):
    personal = ["GET", "POST"]
    queries = {"GET": PageAsPerson}

    @extend_schema(operation_id="sessions_list", responses=page_of(SessionSerializer))
    def get(self, request: Request) -> Response:
        """Channels, and the sessions that `person` is in."""
        sessions = Session.objects.open_to(list_readers(self)).prefetch_related("people")
        sessions = sessions.select_related("branched_from__session", "linked_session")
        return self.page(sessions, SessionSerializer)

    @extend_schema(
        request=SessionInSerializer, responses={200: SessionSerializer, 201: SessionSerializer}
    )
    def post(self, request: Request) -> Response:
        """Create a session or a thread. Sending the same one again changes nothing."""
        body = _with_rows(self, self.body(SessionInSerializer))
        if self.key.person:
            session_joined(self.key, body.get("id"))
            if not body.get("branched_from"):
                people = body.setdefault("people", [self.key.person.external_id])
                check_private(self.key, "people", people)
                if body.get("kind") == Session.Kind.CHANNEL:
                    raise Forbidden("kind", "Making a channel takes a workspace's key.")
        session, created = services.create_session(workspace=self.workspace, **body)
        return Response(SessionSerializer(session).data, 201 if created else 200)


class SessionView(WorkspaceView):
    personal = ["GET", "PATCH", "DELETE"]
    queries = {"GET": AsPerson}

    @extend_schema(responses=SessionSerializer)
    def get(self, request: Request, session: str) -> Response:
        row = get_session(self.workspace, session, named_reader(self))
        return Response(SessionSerializer(row).data)

    @extend_schema(request=SessionChangeSerializer, responses=SessionSerializer)
    def patch(self, request: Request, session: str) -> Response:
        changes = _with_rows(self, self.body(SessionChangeSerializer))
        row = services.update_session(session=own_session(self.key, session), **changes)
        return Response(SessionSerializer(row).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, session: str) -> Response:
        """Delete a session, its messages and what was derived from them."""
        services.delete_session(session=own_session(self.key, session))
        return Response(status=204)


class SessionPersonView(WorkspaceView):
    @extend_schema(request=None, responses=SessionSerializer)
    def put(self, request: Request, session: str, person: str) -> Response:
        """Add a person. They see nothing that was written earlier."""
        row = get_session(self.workspace, session)
        services.add_person(session=row, id=person)
        return Response(SessionSerializer(row).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, session: str, person: str) -> Response:
        """Take a person out. They see nothing that is written later."""
        row = get_session(self.workspace, session)
        services.remove_person(session=row, person=get_person(self.workspace, person))
        return Response(status=204)


def _with_rows(view: WorkspaceView, body: dict[str, Any]) -> dict[str, Any]:
    """Swap the ids in a body for their rows. An unknown one is the body's fault, not the URL's."""
    field, readers = "linked_session", readers_of(view.key)
    try:
        if linked := body.get(field):
            body[field] = get_session(view.workspace, linked, readers)
        if root := body.get(field := "branched_from"):
            session = get_session(view.workspace, root["session"], readers)
            body[field] = get_message(session, root["message"], readers)
    except NotFound as missing:
        raise Invalid(field, missing.message) from None
    return body
