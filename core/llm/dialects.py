"""Servers differ in what a request may hold. Find what one takes, a change at a time."""

import functools
import re
from dataclasses import dataclass, replace
from typing import Any, Self

import openai
from django.conf import settings
from pydantic import BaseModel

from core.llm.schemas import plain_schema

# The older name is first because OpenAI refuses it aloud, while Ollama ignores the newer one.
LIMITS = ("max_tokens", "max_completion_tokens", None)
FORMATS = ("schema", "strict schema", "any JSON", None)

ABOUT_LIMIT = re.compile(r"max_(completion_)?tokens")
ABOUT_FORMAT = re.compile(r"response_format|schema|json_object|json mode|grammar", re.I)
ABOUT_SYSTEM = re.compile(r"system (role|message)|developer instruction", re.I)


@dataclass(frozen=True)
class Dialect:
    limit: str | None = LIMITS[0]
    format: str | None = FORMATS[0]
    has_system_role: bool = True

    def request(
        self, *, system: str, prompt: str, schema: type[BaseModel], reply_tokens: int
    ) -> dict[str, Any]:
        extra = settings.MEMOTIDE_LLM_EXTRA
        messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
        if not self.has_system_role:
            messages = [{"role": "user", "content": f"{system}\n{prompt}"}]
        request = {
            "model": settings.MEMOTIDE_LLM_MODEL,
            "messages": messages,
            "response_format": self._response_format(schema),
        }
        if self.limit and extra.keys().isdisjoint(LIMITS):
            request[self.limit] = reply_tokens
        return {name: value for name, value in (request | extra).items() if value is not None}

    def mended(self, complaint: str) -> Self | None:
        """With the next choice for the field that the server named."""
        if self.limit and ABOUT_LIMIT.search(complaint):
            return replace(self, limit=_after(self.limit, LIMITS))
        if self.format and ABOUT_FORMAT.search(complaint):
            return replace(self, format=_after(self.format, FORMATS))
        if self.has_system_role and ABOUT_SYSTEM.search(complaint):
            return replace(self, has_system_role=False)
        return None

    def plainer(self) -> Self | None:
        """For a server that does not say what it dislikes. The prompt states the schema anyway."""
        if self.format:
            return replace(self, format=None)
        return replace(self, limit=_after(self.limit, LIMITS)) if self.limit else None

    def _response_format(self, schema: type[BaseModel]) -> dict[str, Any] | None:
        described: dict[str, Any] = {"name": schema.__name__, "schema": plain_schema(schema)}
        if self.format == "strict schema":
            strict = openai.pydantic_function_tool(schema)["function"]["parameters"]
            described |= {"schema": strict, "strict": True}
        elif self.format != "schema":
            return {"type": "json_object"} if self.format else None
        return {"type": "json_schema", "json_schema": described}


@functools.cache
def accepted(base_url: str, model: str) -> dict[str, Dialect]:
    """What has worked in this process, by schema, since a server may take one and not another."""
    return {}


def _after(choice: str, choices: tuple[str | None, ...]) -> str | None:
    return choices[choices.index(choice) + 1]
