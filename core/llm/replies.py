"""Find the answer in what a model wrote: among prose, in fences, or after its thinking."""

import json
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from core.text import storable

Answer = TypeVar("Answer", bound=BaseModel)

DECODER = json.JSONDecoder(strict=False)


def parse_reply(reply: str, schema: type[Answer], context: Any = None) -> Answer | None:
    """The last object that fits, since models draft before they conclude."""
    for candidate in reversed(list(_objects(reply))):
        # With a schema of defaults, any stray object would pass for "nothing found".
        if schema.model_fields.keys().isdisjoint(candidate):
            continue
        try:
            return schema.model_validate(storable(candidate), context=context)
        except ValidationError:
            continue
    return None


def _objects(reply: str) -> Iterator[dict[str, Any]]:
    """Top-level objects outside <think> tags. Tags inside a JSON string are just text."""
    found: list[dict[str, Any]] = []
    position = 0
    while position < len(reply):
        if reply.startswith("<think>", position):
            end = reply.find("</think>", position)
            position = len(reply) if end < 0 else end
        elif reply.startswith("</think>", position):
            found.clear()
            position += 1
        elif reply[position] == "{":
            try:
                value, position = DECODER.raw_decode(reply, position)
                found.append(value)
            except json.JSONDecodeError as error:
                if _is_cut_off(error):
                    return
                position = max(error.pos, position + 1)
            except (RecursionError, ValueError):
                return
        else:
            position += 1
    yield from found


def _is_cut_off(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip()
