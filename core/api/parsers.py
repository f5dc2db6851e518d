import json
import math
from collections.abc import Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from core.errors import TooLarge


class BoundedJSONParser(BaseParser):
    """Not a JSONParser: for those DRF reads the whole body first, under Django's own limit."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        assert parser_context
        limit = parser_context["view"].workspace.policy.limits.request_bytes
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise TooLarge(None, f"The request body is over the limit of {limit} bytes.")
        try:
            return json.loads(body, parse_constant=_finite, parse_float=_finite)
        except RecursionError:
            raise ParseError("Malformed JSON: it is nested too deeply.") from None
        except ValueError as error:
            raise ParseError(f"Malformed JSON: {error}") from None


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError(f"{literal[:20]} is not a finite number")
    return number
