from typing import Any

from rest_framework import serializers

from conversations.api.fields import AudienceField, EmotionSerializer, ReactionsField
from conversations.models import Message
from core.api import ChoiceField, IdField, MetadataField, StrictSerializer, TextField, TimeField
from core.api.fields import limits_of


class MessageInSerializer(StrictSerializer):
    id = IdField(required=False, allow_null=True, help_text="Makes sending it again safe.")
    role = ChoiceField(Message.Role.choices, required=False)
    person = IdField(required=False, allow_null=True)
    text = TextField(required=False)
    content = TextField(required=False, help_text="Another name for `text`.")
    at = TimeField(required=False, allow_null=True)
    shared = serializers.BooleanField(required=False)
    emotion = EmotionSerializer(required=False, allow_null=True)
    reactions = ReactionsField(required=False)
    metadata = MetadataField(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("text" in attrs) == ("content" in attrs):
            raise serializers.ValidationError({"text": "Send either `text` or `content`."})
        attrs.setdefault("text", attrs.pop("content", None))
        return {name: value for name, value in attrs.items() if value is not None}


class MessagesInSerializer(StrictSerializer):
    session = IdField(required=False, allow_null=True)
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
    text = serializers.CharField()
    at = serializers.DateTimeField()
    audience = AudienceField()
    shared = serializers.BooleanField()
    emotion = EmotionSerializer(allow_null=True)
    reactions = ReactionsField()
    metadata = MetadataField()


class MessageRefSerializer(serializers.Serializer):
    session = serializers.CharField(source="session.external_id", allow_null=True)
    message = serializers.CharField(source="external_id")
