from typing import Any

from rest_framework import serializers

from conversations.api.fields import AudienceField, EmotionSerializer
from core.api import ChoiceField, IdField, ScopeField, StrictSerializer, TextField, TimeField
from playbooks.vocabulary import MODES

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class ContextRequestSerializer(StrictSerializer):
    person = IdField(help_text="Who is speaking.", **OPTIONAL)
    session = IdField(**OPTIONAL)
    audience = AudienceField(help_text="Who will read the reply.", **OPTIONAL)
    scope = ScopeField(help_text="By default, that of the message or the session.")
    text = TextField(help_text="A message that is not stored yet.", **OPTIONAL)
    message = IdField(help_text="The id of a stored message, in place of `text`.", **OPTIONAL)
    system = TextField(help_text="Your system prompt.", allow_blank=True, **OPTIONAL)
    mode = ChoiceField(MODES, help_text="Carries over to later turns.", **OPTIONAL)
    emotion = EmotionSerializer(help_text="Carries over for a few turns.", **OPTIONAL)
    budget = serializers.IntegerField(min_value=1, help_text="A hard limit, in tokens.", **OPTIONAL)
    max_memos = serializers.IntegerField(min_value=0, max_value=100, **OPTIONAL)
    at = TimeField(**OPTIONAL)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in attrs.items() if value is not None}
