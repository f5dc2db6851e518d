"""Read a message as OpenAI's protocols write it: parts, tool calls, and roles that we lack."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api import TextField

ROLE_ALIASES = {"developer": "system", "function": "tool"}
#: A model's reply comes with these. They are not its words to the person, and are not kept.
REPLY_EXTRAS = ("annotations", "audio", "reasoning", "reasoning_content")


def words_of(content: Any) -> str:
    """Its text, without images and other parts."""
    if isinstance(content, list):
        texts = (p.get("text", p.get("refusal")) for p in content if isinstance(p, dict))
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


@extend_schema_field(
    {"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]}
)
class ContentField(TextField):
    """Text, or a list of parts. Parts with no words leave a mark, such as `[image_url]`."""

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, list):
            if not all(isinstance(p, dict) and isinstance(p.get("type"), str) for p in data):
                raise serializers.ValidationError("Each part is an object with a `type`.")
            data = words_of(data) or " ".join(f"[{part['type']}]" for part in data)
        return super().to_internal_value(data)


def stand_in(tool_calls: list[dict[str, Any]]) -> str:
    """The text of a turn that has no words. Arguments stay out of it, and so out of search."""
    called = (call.get("function") or call.get("custom") or call for call in tool_calls)
    names = [str(tool.get("name", "a tool"))[:100] for tool in called if isinstance(tool, dict)]
    return f"[called {', '.join(names)}]" if names else "[empty]"
