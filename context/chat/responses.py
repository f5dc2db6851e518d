"""Read what Memotide needs from OpenAI's Responses protocol, in the terms of its chat protocol."""

from dataclasses import dataclass
from typing import Any

from context.chat.protocol import ChatMessage, ChatReply, text_of, without_own_fields

LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
#: Calls that the app has to run. With the server's own tools, the same response goes on to answer.
APPS_CALLS = (
    "function_call",
    "custom_tool_call",
    "computer_call",
    "local_shell_call",
    "shell_call",
    "apply_patch_call",
    "mcp_approval_request",
)


def as_chat_messages(body: dict[str, Any]) -> list[ChatMessage]:
    given = body.get("input") or []
    items = [{"role": "user", "content": given}] if isinstance(given, str) else given
    # What the model's server holds is history too, and tells one "yes" from another.
    previous = body.get("previous_response_id")
    held = [{"role": "assistant", "content": previous}] if previous else []
    return held + [item if "role" in item else item | {"role": "tool"} for item in items]


def with_memory(body: dict[str, Any], block: str) -> dict[str, Any]:
    """Unlike input, instructions are not carried into later responses, to go stale there."""
    instructions = "\n\n".join(filter(None, [body.get("instructions"), block]))
    return without_own_fields(body) | ({"instructions": instructions} if block else {})


@dataclass
class ResponseReply(ChatReply):
    """A whole response, which is also what the last event of a stream holds."""

    def add(self, payload: Any) -> None:
        if isinstance(payload, dict) and payload.get("type") in LAST_EVENTS:
            self.ended, payload = True, payload.get("response")
        if not (isinstance(payload, dict) and isinstance(payload.get("output"), list)):
            return
        items = [item for item in payload["output"] if isinstance(item, dict)]
        self.parts = ["\n\n".join(text_of(i) for i in items if i.get("type") == "message")]
        self.calls_tools = any(item.get("type") in APPS_CALLS for item in items)
        self.broken = payload.get("status") in ("failed", "cancelled")
