"""The official SDK's server, run for one HTTP request or for as long as stdin is open.

The SDK is asynchronous and Memotide is not. Run through `async_to_sync`, it hands each tool back to
the calling thread, which owns the database connection.
"""

import tomllib
from importlib import resources
from typing import Any

import httpx2
from asgiref.sync import async_to_sync, sync_to_async
from mcp import MCPError, stdio_server, types
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from core.api.errors import exception_handler
from core.connections import release_connection
from protocols.mcp.caller import Caller
from protocols.mcp.tools import call_tool

WORDING = tomllib.loads(resources.files(__package__).joinpath("tools.toml").read_text("utf-8"))
TOOLS = {
    name: types.Tool(
        name=name,
        title=tool["title"],
        description=tool["description"],
        annotations=types.ToolAnnotations(open_world_hint=False, **tool["annotations"]),
        input_schema={
            "type": "object",
            "properties": tool["arguments"] | {"scope": WORDING["scope"]},
            "required": list(tool["arguments"]),
            "additionalProperties": False,
        },
    )
    for name, tool in WORDING["tools"].items()
}
READING = [name for name, tool in WORDING["tools"].items() if tool["annotations"]["readOnlyHint"]]


@async_to_sync
async def answer(caller: Caller, request: httpx2.Request, origins: list[str]) -> httpx2.Response:
    """With no session to keep, any web server can take any request."""
    manager = StreamableHTTPSessionManager(
        _server(caller),
        stateless=True,
        json_response=True,
        # Django has checked the host.
        security_settings=TransportSecuritySettings(validate_host=False, allowed_origins=origins),
        max_request_body_size=caller.workspace.policy.limits.request_bytes,
    )
    async with manager.run():
        response = await httpx2.ASGITransport(manager.asgi_app).handle_async_request(request)
        await response.aread()
    return response


@async_to_sync
async def serve_stdio(caller: Caller) -> None:
    server = _server(caller)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def _server(caller: Caller) -> Server:
    async def list_tools(*_: Any) -> types.ListToolsResult:
        names = READING if caller.key.read_only else TOOLS
        return types.ListToolsResult(tools=[TOOLS[name] for name in names])

    async def on_call(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"No such tool. There are: {', '.join(TOOLS)}.")
        text, is_error = await _call(caller, call.name, call.arguments or {})
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    return Server(
        "memotide",
        title="Memotide",
        version="1",
        instructions=WORDING["instructions"],
        on_list_tools=list_tools,
        on_call_tool=on_call,
    )


@sync_to_async
def _call(caller: Caller, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
    """A refusal is a result, since the model is meant to read it and try again."""
    try:
        if name not in READING:
            caller.key.check_may_write()
        return call_tool(caller, name, arguments), False
    except Exception as error:
        if refusal := exception_handler(error, {}):
            return refusal.data["error"]["message"], True
        raise
    finally:
        release_connection()
