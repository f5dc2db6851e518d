from typing import Any

from django.conf import settings
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from context.build import build_context
from context.chat.exchange import Exchange, open_exchange, store_reply
from context.chat.protocol import UserTurn, last_user_turn, with_memory
from context.chat.serializers import ChatErrorSerializer, ChatSerializer
from context.turn.request import ContextRequest
from core.api import WorkspaceView
from core.connections import release_connection
from core.errors import Invalid, Unavailable

NO_UPSTREAM = (
    "There is no model to forward to. Set OPENAI_BASE_URL, such as https://api.openai.com/v1, "
    "and OPENAI_API_KEY if it needs one, then restart Memotide."
)


class ChatCompletionsView(WorkspaceView):
    @extend_schema(
        request=ChatSerializer,
        responses={
            (200, "application/json"): OpenApiTypes.OBJECT,
            (200, "text/event-stream"): OpenApiTypes.STR,
            **dict.fromkeys(["4XX", "5XX", "503"], ChatErrorSerializer),
        },
    )
    def post(self, request: Request) -> HttpResponseBase:
        """OpenAI's chat protocol, with memory: the turn and the reply are stored."""
        from context.chat.forwarding import forward  # Spares the SDK's memory until it is used.

        asked = self.body(ChatSerializer)
        if not settings.OPENAI_BASE_URL:
            raise Unavailable(NO_UPSTREAM)
        body = dict(request.data)
        turn = last_user_turn(body["messages"])
        if turn and len(turn.text) > (limit := self.workspace.policy.limits.message_characters):
            raise Invalid("messages", f"The user's turn is over {limit} characters.")
        exchange = open_exchange(
            workspace=self.workspace,
            person=asked["person"],
            session=asked.get("session"),
            turn=turn,
        )
        context = build_context(self.workspace, _context_request(exchange, turn, asked))
        release_connection()
        response = forward(
            with_memory(body, context.block),
            keep=lambda text: store_reply(exchange=exchange, context=context, text=text),
        )
        response["Memotide-Context"] = str(context.id)
        return response

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # Some clients accept only text/event-stream, which the upstream decides on.
        return super().perform_content_negotiation(request, force=True)

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        error = response.data["error"]
        error["type"] = "server_error" if response.status_code >= 500 else "invalid_request_error"
        error["param"] = error.pop("field")
        return response


def _context_request(
    exchange: Exchange, turn: UserTurn | None, asked: dict[str, Any]
) -> ContextRequest:
    message = exchange.message if exchange.message and not exchange.message.withheld else None
    known = message or exchange.workspace.sessions.filter(external_id=exchange.session).exists()
    return ContextRequest(
        person=exchange.person,
        session=exchange.session if known else None,
        message=message.external_id if message else None,
        text=turn.text if turn and not message else "",
        mode=asked.get("mode"),
        budget=asked.get("budget"),
        held=turn.held if turn else 0,
    )
