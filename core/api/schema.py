"""What every route has in common, told to drf-spectacular once."""

import inspect
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

from core.api.errors import ErrorSerializer
from core.api.serializers import StrictSerializer


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = "core.api.authentication.KeyAuthentication"
    name = "ApiKey"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_description(self) -> str:  # type: ignore[override]
        """The method's own docstring. A class's is about the code, and may be inherited."""
        return inspect.cleandoc(getattr(self.view, self.method.lower()).__doc__ or "")

    def get_override_parameters(self) -> list[Any]:
        query = getattr(self.view, "queries", {}).get(self.method)
        return [query] if query else []

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        responses = super()._get_response_bodies(direction)
        for status, meaning in (("4XX", "Refused."), ("503", "A dependency is down; try again.")):
            error = self._get_response_for_code(ErrorSerializer, status)
            responses.setdefault(status, error | {"description": meaning})
        return responses

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> dict[str, Any]:
        schema = super()._map_basic_serializer(serializer, direction)
        if isinstance(serializer, StrictSerializer) and direction == "request":
            schema["additionalProperties"] = False
        return schema
