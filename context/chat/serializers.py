"""Only what Memotide reads is checked. Unlike other routes, the rest passes through."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from context.api.requests import ContextRequestSerializer
from core.api import IdField


class ChatMessageInSerializer(serializers.Serializer):
    role = serializers.RegexField(r"^[a-z_]+$", trim_whitespace=False)
    content = serializers.JSONField(required=False, allow_null=True)


class ChatMetadataSerializer(serializers.Serializer):
    session = IdField(required=False, help_text="By default, one that is private to the person.")

    def get_fields(self) -> dict[str, serializers.Field]:
        of_context = ContextRequestSerializer().get_fields()
        return super().get_fields() | {
            name: of_context[name] for name in ("scope", "mode", "budget")
        }


class TurnSerializer(serializers.Serializer):
    model = serializers.CharField(required=False)
    user = IdField(required=False, allow_null=True, help_text="The person.")
    safety_identifier = IdField(required=False, allow_null=True, help_text="May stand for `user`.")
    stream = serializers.BooleanField(required=False, allow_null=True)
    metadata = ChatMetadataSerializer(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        person = attrs.get("user") or attrs.get("safety_identifier")
        return {"person": person, **(attrs.get("metadata") or {})}


class ChatSerializer(TurnSerializer):
    messages = ChatMessageInSerializer(many=True, allow_empty=False)


@extend_schema_field(
    {"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]}
)
class InputField(serializers.Field):
    def to_internal_value(self, data: Any) -> Any:
        is_items = isinstance(data, list) and all(isinstance(item, dict) for item in data)
        if not (is_items or isinstance(data, str)):
            raise serializers.ValidationError("Expected text, or a list of items.")
        return data


class ResponsesSerializer(TurnSerializer):
    input = InputField(required=False, allow_null=True)
    instructions = serializers.CharField(required=False, allow_null=True, allow_blank=True)
    background = serializers.BooleanField(required=False, allow_null=True)

    def validate_instructions(self, text: str | None) -> str | None:
        if not isinstance(self.initial_data["instructions"], str | None):
            raise serializers.ValidationError("Expected text.")
        return text

    def validate_background(self, wanted: bool | None) -> bool | None:
        if wanted:
            raise serializers.ValidationError("It is not supported: the reply would not be stored.")
        return wanted


class ChatErrorDetailSerializer(serializers.Serializer):
    message = serializers.CharField()
    type = serializers.CharField(required=False, allow_null=True)
    param = serializers.CharField(required=False, allow_null=True)
    code = serializers.JSONField(required=False, allow_null=True)


class ChatErrorSerializer(serializers.Serializer):
    error = ChatErrorDetailSerializer()
