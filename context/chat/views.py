"""OpenAI's routes. A turn is stored, given its memory and forwarded, and its reply is stored."""

from typing import Any

from django.conf import settings
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from context.build import build_context
from context.chat import responses
from context.chat.exchange import ChatCall, open_exchange, resumed, store_reply
from context.chat.protocol import ChatReply, UserTurn, last_user_turn, with_memory
from context.chat.serializers import ChatErrorSerializer, ChatSerializer, ResponsesSerializer
from context.result import Context
from context.turn.request import ContextRequest
from conversations.api.own import session_joined
from core.api import WorkspaceView, headers
from core.connections import release_connection
from core.errors import Invalid, Unavailable

NO_UPSTREAM = (
    "There is no model to forward to. Set OPENAI_BASE_URL, such as https://api.openai.com/v1, "
    "and OPENAI_API_KEY if it needs one, then restart Memotide."
)
NO_PERSON = f"Name the person in `user`, `safety_identifier` or the header {headers.PERSON}."
ANSWERS: dict[Any, Any] = {
    (200, "application/json"): OpenApiTypes.OBJECT,
    **dict.fromkeys(["4XX", "5XX", "503"], ChatErrorSerializer),
}
STREAMED = {(200, "text/event-stream"): OpenApiTypes.STR}
HEADERS = [
    OpenApiParameter(name, location=OpenApiParameter.HEADER)
    for name in (headers.PERSON, headers.SESSION, headers.SCOPE)
]


class OpenAiView(WorkspaceView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # Some clients accept only text/event-stream, which the upstream decides on.
        return super().perform_content_negotiation(request, force=True)

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        error = response.data["error"]
        error["type"] = "server_error" if response.status_code >= 500 else "invalid_request_error"
        error["param"] = error.pop("field")
        return response

    def exchange(self, asked: dict[str, Any], turn: UserTurn | None, field: str) -> ChatCall:
        named = headers.named_in_headers(self.request)
        self.key.acting_as(named.person, headers.PERSON)
        if not (person := self.key.acting_as(asked["person"], "user") or named.person):
            raise Invalid("user", NO_PERSON)
        if named.person not in (None, person):
            raise Invalid("user", f"It is {person!r}, but {headers.PERSON} is {named.person!r}.")
        session_joined(self.key, session := asked.get("session") or named.session)
        _need_upstream()
        if turn and len(turn.text) > (limit := self.workspace.policy.limits.message_characters):
            raise Invalid(field, f"The user's turn is over {limit} characters.")
        scope = asked.get("scope") or named.scope
        return open_exchange(
            workspace=self.workspace, person=person, session=session, scope=scope, turn=turn
        )


class ChatCompletionsView(OpenAiView):
    personal = ["POST"]

    @extend_schema(request=ChatSerializer, parameters=HEADERS, responses=ANSWERS | STREAMED)
    def post(self, request: Request) -> HttpResponseBase:
        """OpenAI's chat protocol, with memory: the turn and the reply are stored."""
        asked, body = self.body(ChatSerializer), dict(request.data)
        turn = last_user_turn(body["messages"])
        exchange = self.exchange(asked, turn, "messages")
        context = build_context(self.workspace, _context_request(exchange, turn, asked))
        body = with_memory(body, context.block)
        return _answer("/chat/completions", body, ChatReply(), exchange, context)


class ResponsesView(OpenAiView):
    personal = ["POST"]

    @extend_schema(request=ResponsesSerializer, parameters=HEADERS, responses=ANSWERS | STREAMED)
    def post(self, request: Request) -> HttpResponseBase:
        """OpenAI's Responses protocol, with memory: the turn and the reply are stored."""
        asked, body = self.body(ResponsesSerializer), dict(request.data)
        messages = responses.as_chat_messages(body)
        turn = last_user_turn(messages)
        exchange = self.exchange(asked, turn, "input")
        if turn is None and messages and messages[-1]["role"] == "tool":
            exchange = resumed(exchange)
        context = build_context(self.workspace, _context_request(exchange, turn, asked))
        body = responses.with_memory(body, context.block)
        return _answer("/responses", body, responses.ResponseReply(), exchange, context)


class ModelsView(OpenAiView):
    personal = ["GET"]

    @extend_schema(responses=ANSWERS)
    def get(self, request: Request) -> HttpResponseBase:
        """The models at OPENAI_BASE_URL."""
        from context.chat.forwarding import fetch

        _need_upstream()
        release_connection()
        return fetch("/models")


def _answer(
    path: str, body: dict[str, Any], reply: ChatReply, exchange: ChatCall, context: Context
) -> HttpResponseBase:
    from context.chat.forwarding import forward  # Spares the SDK's memory until it is used.

    release_connection()
    response = forward(
        path, body, reply, lambda text: store_reply(exchange=exchange, context=context, text=text)
    )
    response["Memotide-Context"] = str(context.id)
    return response


def _need_upstream() -> None:
    if not settings.OPENAI_BASE_URL:
        raise Unavailable(NO_UPSTREAM)


def _context_request(
    exchange: ChatCall, turn: UserTurn | None, asked: dict[str, Any]
) -> ContextRequest:
    message = exchange.message if exchange.message and not exchange.message.withheld else None
    known = message or exchange.workspace.sessions.filter(external_id=exchange.session).exists()
    return ContextRequest(
        person=exchange.person,
        session=exchange.session if known else None,
        scope=exchange.scope,
        message=message.external_id if message else None,
        text=turn.text if turn and not message else "",
        mode=asked.get("mode"),
        budget=asked.get("budget"),
        held=turn.held if turn else 0,
    )
