"""The nested objects of a context."""

from rest_framework import serializers

from context.turn.intent import Depth, Purpose
from context.turn.stages import Style


def texts() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField())


class ChatMessageSerializer(serializers.Serializer):
    role = serializers.ChoiceField(["system", "user", "assistant"])
    content = serializers.CharField()


class IntentSerializer(serializers.Serializer):
    name = serializers.ChoiceField([purpose.value for purpose in Purpose])
    depth = serializers.ChoiceField([depth.value for depth in Depth])
    reason = serializers.CharField()


class SurfacingSerializer(serializers.Serializer):
    style = serializers.ChoiceField([style.value for style in Style])  # type: ignore[assignment]
    evidence = serializers.IntegerField()
    reason = serializers.CharField()


class ReferenceSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["person", "event", "agreement", "feeling", "time"])
    text = serializers.CharField()
    confidence = serializers.FloatField()
    explicit = serializers.BooleanField()


class EmotionalStateSerializer(serializers.Serializer):
    primary = serializers.CharField(allow_blank=True)
    intensity = serializers.FloatField(allow_null=True)
    energy = serializers.CharField(allow_blank=True)
    trend = serializers.ChoiceField(["escalating", "de-escalating", "stable", "unknown"])


class RecapSerializer(serializers.Serializer):
    narrative = serializers.CharField(allow_blank=True)
    themes = texts()
    emotional_journey = serializers.CharField(allow_blank=True)
    unresolved_topics = texts()
    outdated = texts()


class ThemesSerializer(serializers.Serializer):
    themes = texts()
    session_count = serializers.IntegerField()
    last_session_at = serializers.DateTimeField(allow_null=True)


class HealthTodaySerializer(serializers.Serializer):
    day = serializers.DateField(source="reading.day")
    sleep_hours = serializers.FloatField(source="reading.sleep_hours", allow_null=True)
    steps = serializers.IntegerField(source="reading.steps", allow_null=True)
    heart_rate = serializers.FloatField(source="reading.heart_rate", allow_null=True)
    baseline = serializers.DictField()


class RelationshipSerializer(serializers.Serializer):
    name = serializers.CharField()
    trust_level = serializers.CharField()
    age_range = serializers.CharField(allow_blank=True)
    lives_alone = serializers.BooleanField(allow_null=True)
    personality_summary = serializers.CharField(allow_blank=True)
    big_five = serializers.DictField()
    preferences = serializers.DictField()
    last_positive_moment = serializers.CharField(allow_blank=True)


class BriefsSerializer(serializers.Serializer):
    planner = serializers.CharField(help_text="For a model that decides what to do next.")
    coach = serializers.CharField(help_text="For a model that words the reply.", allow_blank=True)


class AppliedPlaybookSerializer(serializers.Serializer):
    version = serializers.IntegerField(source="playbook_version", allow_null=True)
    applied = texts()


class DroppedSerializer(serializers.Serializer):
    messages = serializers.IntegerField(help_text="Of the session: not verbatim, not summarised.")
    recent_messages = serializers.IntegerField(help_text="Of the last 10 turns: not verbatim.")
    memos = serializers.IntegerField()
    recalled = serializers.IntegerField()
    reasons = serializers.DictField(child=serializers.IntegerField())
    sections = texts()
