"""Only what Memotide reads is checked. Unlike other routes, the rest passes through."""

from typing import Any

from rest_framework import serializers

from context.api.requests import ContextRequestSerializer
from core.api import IdField


class ChatMessageSerializer(serializers.Serializer):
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
    messages = ChatMessageSerializer(many=True, allow_empty=False)


class ChatErrorDetailSerializer(serializers.Serializer):
    message = serializers.CharField()
    type = serializers.CharField(required=False, allow_null=True)
    param = serializers.CharField(required=False, allow_null=True)
    code = serializers.JSONField(required=False, allow_null=True)


class ChatErrorSerializer(serializers.Serializer):
    error = ChatErrorDetailSerializer()
