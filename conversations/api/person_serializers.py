import functools
import zoneinfo
from typing import Any

from rest_framework import serializers

from conversations.api.fields import LEVELS
from conversations.models import Person
from core.api import ChoiceField, StrictSerializer, TextField

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
BLANK: dict[str, Any] = {"required": False, "allow_blank": True}

time_zones = functools.cache(zoneinfo.available_timezones)


def topics_field() -> serializers.ListField:
    return serializers.ListField(child=TextField(max_length=200), max_length=100, **OPTIONAL)


class PreferencesSerializer(StrictSerializer):
    pace = TextField(max_length=200, **OPTIONAL)
    tone = TextField(max_length=200, **OPTIONAL)
    humour = TextField(max_length=200, **OPTIONAL)
    topics_to_avoid = topics_field()
    favourite_topics = topics_field()


class BigFiveSerializer(StrictSerializer):
    openness = ChoiceField(LEVELS, **OPTIONAL)
    conscientiousness = ChoiceField(LEVELS, **OPTIONAL)
    extraversion = ChoiceField(LEVELS, **OPTIONAL)
    agreeableness = ChoiceField(LEVELS, **OPTIONAL)
    neuroticism = ChoiceField(LEVELS, **OPTIONAL)


class HealthSerializer(StrictSerializer):
    sleep_hours = serializers.FloatField(min_value=0, max_value=24, **OPTIONAL)
    steps = serializers.IntegerField(min_value=0, max_value=1_000_000, **OPTIONAL)
    heart_rate = serializers.FloatField(min_value=0, max_value=400, **OPTIONAL)


class HealthReadingSerializer(HealthSerializer):
    day = serializers.DateField()


class MoodSerializer(serializers.Serializer):
    day = serializers.DateField()
    mean = serializers.FloatField(help_text="From -1 to 1.")
    note = serializers.CharField(allow_blank=True)


class ProfileSerializer(StrictSerializer):
    display_name = TextField(max_length=255, **BLANK)
    time_zone = serializers.CharField(required=False)
    age_range = TextField(max_length=32, **BLANK)
    lives_alone = serializers.BooleanField(**OPTIONAL)
    personality_summary = TextField(max_length=4000, **BLANK)
    big_five = BigFiveSerializer(required=False)
    preferences = PreferencesSerializer(required=False)
    health_baseline = HealthSerializer(required=False)
    trust_level = ChoiceField(Person.Trust.choices, required=False)
    last_positive_moment = TextField(max_length=1000, **BLANK)
    cross_session_recall = serializers.BooleanField(required=False)
    session_continuity = serializers.BooleanField(required=False)
    remember_agreements = serializers.BooleanField(required=False)
    pattern_insights = serializers.BooleanField(required=False)

    def validate_time_zone(self, name: str) -> str:
        if name not in time_zones():
            raise serializers.ValidationError("Expected an IANA name, such as Europe/Kyiv.")
        return name


class PersonNameSerializer(serializers.Serializer):
    id = serializers.CharField(source="external_id")
    display_name = serializers.CharField(allow_blank=True)


class PersonSerializer(ProfileSerializer):
    id = serializers.CharField(source="external_id")
    big_five = serializers.DictField()  # type: ignore[assignment]
    preferences = serializers.DictField()  # type: ignore[assignment]
    health_baseline = serializers.DictField()  # type: ignore[assignment]
    created_at = serializers.DateTimeField()
