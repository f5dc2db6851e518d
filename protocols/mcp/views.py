from typing import Any

from django.conf import settings
from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from core.api import WorkspaceView
from core.api.headers import PERSON, named_in_headers
from protocols.mcp.caller import Caller

LOCAL_ORIGINS = ["http://localhost:*", "http://127.0.0.1:*", "http://[::1]:*"]
SERVER_ERROR = -32000


class McpView(WorkspaceView):
    """Streamable HTTP. Each tool checks for itself whether the key may write."""

    schema = None
    # Clients try GET and DELETE, and go on quietly only if the answer is 405.
    personal = reading = ["GET", "POST", "DELETE"]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)

    def handle_exception(self, exc: Exception) -> Response:
        """A client shows the cause of a refusal only if it comes as a JSON-RPC error."""
        response = super().handle_exception(exc)
        error = {"code": SERVER_ERROR, "message": response.data["error"]["message"]}
        response.data = {"jsonrpc": "2.0", "id": None, "error": error}
        return response

    def post(self, request: Request) -> HttpResponse:
        import httpx2

        from protocols.mcp.server import answer

        named = named_in_headers(request)
        person = self.key.acting_as(named.person, PERSON)
        limit = self.workspace.policy.limits.request_bytes
        relayed = httpx2.Request(
            "POST",
            "http://memotide/mcp",
            headers=[
                (name.encode("latin-1"), value.encode("latin-1"))
                for name, value in request.headers.items()
                if name not in ("Content-Length", "Transfer-Encoding")
            ],
            content=request.stream.read(limit + 1) if request.stream else b"",
        )
        own = [f"{request.scheme}://{request.get_host()}", settings.MEMOTIDE_URL]
        caller = Caller(self.key, person, named.session, named.scope)
        response = answer(caller, relayed, [*LOCAL_ORIGINS, *filter(None, own)])
        return HttpResponse(response.content, status=response.status_code, headers=response.headers)
