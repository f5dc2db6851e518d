import json
from typing import Any

from rest_framework import serializers

from conversations.api.fields import AudienceField, EmotionSerializer, ReactionsField
from conversations.api.transcripts import REPLY_EXTRAS, ROLE_ALIASES, ContentField, stand_in
from conversations.models import Message
from core.api import (
    ChoiceField,
    IdField,
    MetadataField,
    ScopeField,
    StrictSerializer,
    TextField,
)
from core.api.fields import LocalTimeField, limits_of
from core.text import storable

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class MessageInSerializer(StrictSerializer):
    id = IdField(required=False, allow_null=True, help_text="Makes sending it again safe.")
    role = ChoiceField([*Message.Role.values, *ROLE_ALIASES], required=False)
    person = IdField(required=False, allow_null=True)
    scope = ScopeField(help_text="By default, its session's.")
    text = TextField(required=False)
    content = ContentField(allow_blank=True, help_text="OpenAI's form of `text`.", **OPTIONAL)
    refusal = TextField(allow_blank=True, help_text="Stands for `content`.", **OPTIONAL)
    name = TextField(max_length=255, allow_blank=True, help_text="An agent or a tool.", **OPTIONAL)
    tool_calls = serializers.ListField(child=serializers.DictField(), max_length=1000, **OPTIONAL)
    function_call = serializers.DictField(help_text="Stands for one tool call.", **OPTIONAL)
    tool_call_id = TextField(max_length=255, allow_blank=True, **OPTIONAL)
    at = LocalTimeField(required=False, allow_null=True)
    shared = serializers.BooleanField(required=False)
    emotion = EmotionSerializer(required=False, allow_null=True)
    reactions = ReactionsField(required=False)
    metadata = MetadataField(required=False, allow_null=True)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            data = {name: value for name, value in data.items() if name not in REPLY_EXTRAS}
        return super().to_internal_value(data)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in attrs.items() if value is not None}
        role = given.get("role", Message.Role.USER)
        role = given["role"] = ROLE_ALIASES.get(role, role)
        if call := given.pop("function_call", None):
            given.setdefault("tool_calls", [{"type": "function", "function": call}])
        calls = given["tool_calls"] = self._within_limit(given.get("tool_calls", []))
        content, refusal = given.pop("content", ""), given.pop("refusal", "")
        words = content if content.strip() else refusal.strip()
        if not (words or "text" in given) and role != "user" and (calls or "content" in attrs):
            words = stand_in(calls)
        if ("text" in given) == bool(words):
            field = "content" if "content" in attrs and not words else "text"
            raise serializers.ValidationError({field: "Send words, in either `text` or `content`."})
        return {"text": words} | given

    def _within_limit(self, calls: list[dict[str, Any]]) -> list[dict[str, Any]]:
        limit = limits_of(self).message_characters
        try:
            if len(json.dumps(calls, ensure_ascii=False)) <= limit:
                return storable(calls)
        except RecursionError:
            raise serializers.ValidationError({"tool_calls": "It is nested too deeply."}) from None
        raise serializers.ValidationError({"tool_calls": f"It is over {limit} characters."})


class MessagesInSerializer(StrictSerializer):
    session = IdField(required=False, allow_null=True)
    person = IdField(help_text="For messages that name none.", **OPTIONAL)
    scope = ScopeField(help_text="For all of them, and for a session that they start.")
    messages = MessageInSerializer(many=True, allow_empty=False)

    def to_internal_value(self, data: Any) -> Any:
        limit = limits_of(self).messages_per_request
        if isinstance(messages := data.get("messages"), list) and len(messages) > limit:
            raise serializers.ValidationError({"messages": f"Send at most {limit} in a request."})
        return super().to_internal_value(data)


class MessageIdSerializer(serializers.Serializer):
    id = serializers.CharField()


class MessagesStoredSerializer(serializers.Serializer):
    messages = MessageIdSerializer(many=True)
    processed = serializers.BooleanField(
        required=False, help_text="With `wait`: false if the work stalled. See /status/."
    )


class MessageChangeSerializer(StrictSerializer):
    text = TextField(required=False)
    shared = serializers.BooleanField(required=False)
    reactions = ReactionsField(required=False)


class LooseMessageChangeSerializer(StrictSerializer):
    text = TextField(required=False)
    session = IdField(required=False, help_text="Attach it to this session. It stays private.")


class MessageSerializer(serializers.Serializer):
    id = serializers.CharField(source="external_id")
    session = serializers.CharField(source="session.external_id", allow_null=True)
    role = serializers.ChoiceField(Message.Role.choices)
    person = serializers.CharField(source="person.external_id", allow_null=True)
    scope = ScopeField(required=True)
    name = serializers.CharField(allow_blank=True)
    text = serializers.CharField()
    tool_calls = serializers.ListField(child=serializers.DictField())
    tool_call_id = serializers.CharField(allow_blank=True)
    at = serializers.DateTimeField()
    audience = AudienceField()
    shared = serializers.BooleanField()
    emotion = EmotionSerializer(allow_null=True)
    reactions = ReactionsField()
    metadata = MetadataField()


class MessageRefSerializer(serializers.Serializer):
    session = serializers.CharField(source="session.external_id", allow_null=True)
    message = serializers.CharField(source="external_id")
