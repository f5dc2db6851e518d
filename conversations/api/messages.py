from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from conversations import services
from conversations.api.message_serializers import (
    LooseMessageChangeSerializer,
    MessageChangeSerializer,
    MessageSerializer,
    MessagesInSerializer,
    MessagesStoredSerializer,
)
from conversations.api.own import check_own_message, check_speakers, session_joined
from conversations.api.readers import AsPerson, PageAsPerson, list_readers, named_reader
from conversations.models import Message
from conversations.selectors import get_message, get_person, get_session
from core.api import PageQuery, StrictSerializer, WorkspaceView, page_of
from core.jobs.waiting import wait_for_jobs
from core.models import ApiKey

MESSAGES = Message.objects.select_related("session", "person", "audience")


class WaitQuery(StrictSerializer):
    wait = serializers.BooleanField(default=False, help_text="Answer once they are processed.")


class MessagesView(WorkspaceView):
    personal = ["POST"]
    queries = {"POST": WaitQuery}

    @extend_schema(request=MessagesInSerializer, responses={202: MessagesStoredSerializer})
    def post(self, request: Request) -> Response:
        """Store messages: all of them, or none."""
        body = self.body(MessagesInSerializer)
        messages = new_messages(self.key, body)
        stored = services.store_messages(
            workspace=self.workspace,
            session=body.get("session"),
            messages=messages,
            scope=body.get("scope", ""),
        )
        answer: dict[str, Any] = {"messages": [{"id": message.id} for message in messages]}
        if self.query["wait"]:
            answer["processed"] = wait_for_jobs(self.workspace, priority=stored.priority)
        return Response(answer, 202)


def new_messages(key: ApiKey, body: dict[str, Any]) -> list[services.NewMessage]:
    """The messages of a valid `MessagesInSerializer`, if this key may store them."""
    default, messages = key.acting_as(body.get("person")), []
    for index, fields in enumerate(body["messages"]):
        person = key.acting_as(fields.get("person", default), f"messages[{index}].person")
        messages.append(services.NewMessage(**fields | {"person": person}))
    check_speakers(key, body.get("session"), messages)
    return messages


class SessionMessagesView(WorkspaceView):
    personal = ["GET"]
    queries = {"GET": PageAsPerson}

    @extend_schema(operation_id="sessions_messages_list", responses=page_of(MessageSerializer))
    def get(self, request: Request, session: str) -> Response:
        """A session's messages, oldest first."""
        messages = MESSAGES.filter(session=get_session(self.workspace, session))
        return self.page(messages.visible_to(list_readers(self)), MessageSerializer, ("at", "pk"))


class SessionMessageView(WorkspaceView):
    personal = ["GET", "PATCH", "DELETE"]
    queries = {"GET": AsPerson}

    def message(self, session: str, message: str) -> Message:
        return get_message(get_session(self.workspace, session), message, named_reader(self))

    @extend_schema(responses=MessageSerializer)
    def get(self, request: Request, **ids: str) -> Response:
        return Response(MessageSerializer(self.message(**ids)).data)

    @extend_schema(request=MessageChangeSerializer, responses=MessageSerializer)
    def patch(self, request: Request, **ids: str) -> Response:
        """Edit, share or unshare a message. What was derived from it is rebuilt."""
        changes, message = self.body(MessageChangeSerializer), self.message(**ids)
        check_own_message(self.key, message, sharing=changes.get("shared", False))
        message = services.update_message(message=message, **changes)
        return Response(MessageSerializer(message).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **ids: str) -> Response:
        """Delete a message and what was derived from it. Its id stays deleted."""
        check_own_message(self.key, row := self.message(**ids))
        return _delete(row)


class LooseMessagesView(WorkspaceView):
    personal = ["GET"]
    queries = {"GET": PageQuery}

    @extend_schema(operation_id="people_messages_list", responses=page_of(MessageSerializer))
    def get(self, request: Request, person: str) -> Response:
        """A person's messages that have no session, oldest first."""
        messages = MESSAGES.filter(person=get_person(self.workspace, person), session=None)
        return self.page(messages, MessageSerializer, ("at", "pk"))


class LooseMessageView(WorkspaceView):
    personal = ["GET", "PATCH", "DELETE"]

    def message(self, person: str, message: str) -> Message:
        return get_message(get_person(self.workspace, person), message)

    @extend_schema(responses=MessageSerializer)
    def get(self, request: Request, **ids: str) -> Response:
        return Response(MessageSerializer(self.message(**ids)).data)

    @extend_schema(request=LooseMessageChangeSerializer, responses=MessageSerializer)
    def patch(self, request: Request, **ids: str) -> Response:
        """Edit a message that has no session, or attach it to one."""
        changes, message = self.body(LooseMessageChangeSerializer), self.message(**ids)
        if "session" in changes:
            session_joined(self.key, changes["session"])
            session = get_session(self.workspace, changes.pop("session"))
            message = services.attach_message(message=message, session=session)
        return Response(MessageSerializer(services.update_message(message=message, **changes)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **ids: str) -> Response:
        return _delete(self.message(**ids))


def _delete(message: Message) -> Response:
    row = Message.objects.filter(pk=message.pk)
    services.delete_messages(workspace=message.workspace, messages=row)
    return Response(status=204)
