from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from conversations.audiences import WORKSPACE
from core.api import ChoiceField, IdField, StrictSerializer, TextField

LEVELS = ["low", "medium", "high"]
INTENSITIES = {"low": 2, "medium": 5, "high": 7}
MAX_PEOPLE = 10_000


def people_field(**kwargs: Any) -> serializers.ListField:
    return serializers.ListField(child=IdField(), max_length=MAX_PEOPLE, **kwargs)


@extend_schema_field(
    {"oneOf": [{"type": "array", "items": {"type": "string"}}, {"enum": [WORKSPACE]}]}
)
class AudienceField(serializers.Field):
    """A list of people, or "workspace"."""

    def to_internal_value(self, data: Any) -> str | list[str]:
        if data == WORKSPACE:
            return WORKSPACE
        if not isinstance(data, list) or not data:
            raise serializers.ValidationError('Expected a list of people, or "workspace".')
        return people_field().run_validation(data)

    def to_representation(self, value: Any) -> str | list[str]:
        return getattr(value, "label", value)


@extend_schema_field({"oneOf": [{"type": "number", "minimum": 0, "maximum": 10}, {"enum": LEVELS}]})
class IntensityField(serializers.Field):
    def to_internal_value(self, data: Any) -> float:
        number = INTENSITIES.get(data) if isinstance(data, str) else data
        if isinstance(number, bool) or not isinstance(number, int | float) or not 0 <= number <= 10:
            raise serializers.ValidationError("Expected 0 to 10, or low, medium or high.")
        return number

    def to_representation(self, value: float) -> float:
        return value


class EmotionSerializer(StrictSerializer):
    primary = TextField(max_length=50, required=False, help_text="Such as sadness, joy or calm.")
    intensity = IntensityField(required=False)
    energy = ChoiceField(LEVELS, required=False)


@extend_schema_field({"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}})
class ReactionsField(serializers.Field):
    """A count for each reaction. A list of names, one for each time it was given, also does."""

    def to_internal_value(self, data: Any) -> dict[str, int]:
        if isinstance(data, list) and len(data) <= 1000 and all(isinstance(n, str) for n in data):
            data = {name: data.count(name) for name in data}
        if not isinstance(data, dict) or len(data) > 100:
            raise serializers.ValidationError('Expected up to 100 counts, such as {"+1": 2}.')
        name, count = (
            TextField(max_length=100),
            serializers.IntegerField(min_value=0, max_value=10**9),
        )
        return {name.run_validation(key): count.run_validation(n) for key, n in data.items()}

    def to_representation(self, value: dict[str, int]) -> dict[str, int]:
        return value
