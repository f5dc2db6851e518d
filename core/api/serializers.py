from collections.abc import Mapping
from typing import Any

from rest_framework import serializers


class StrictSerializer(serializers.Serializer):
    """Refuses unknown fields, so that a typo cannot widen a query."""

    unknown = "Unknown field. Known fields"

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [n for n in data if n not in self.fields]):
            known = ", ".join(self.fields) or "none"
            raise serializers.ValidationError(
                {str(name)[:100]: [f"{self.unknown}: {known}."] for name in unknown[:5]}
            )
        return super().to_internal_value(data)
