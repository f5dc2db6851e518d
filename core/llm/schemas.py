"""A reply's JSON Schema, in the plain form that every server and small model follows."""

from typing import Any

from pydantic import BaseModel


def plain_schema(model: type[BaseModel]) -> dict[str, Any]:
    """llama.cpp and Ollama can let any object pass for a `$ref`, so each is written out in place.

    Titles only repeat names, and would be paid for in every call.
    """
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def plain(node: Any) -> Any:
        if isinstance(node, list):
            return [plain(item) for item in node]
        if not isinstance(node, dict):
            return node
        merged = definitions.get(node.get("$ref", "").rpartition("/")[2], {}) | node
        return {
            key: plain(value)
            for key, value in merged.items()
            if not (key in ("$ref", "title") and isinstance(value, str))
        }

    return dict(plain(schema))
