import math
from typing import Any

from rest_framework import serializers

from conversations.api.fields import AudienceField
from conversations.api.readers import PageAsPerson
from core.api import (
    ChoiceField,
    IdField,
    MetadataField,
    ScopeField,
    StrictSerializer,
    TextField,
    TimeField,
)
from memory.loops.recurrence import clean_rule
from memory.models import Memo


class MemoDetailsSerializer(StrictSerializer):
    kind = ChoiceField(Memo.Kind.choices, required=False)
    fact_type = ChoiceField(Memo.FactType.choices, required=False)
    importance = serializers.FloatField(min_value=0, max_value=1, required=False)
    confidence = serializers.FloatField(min_value=0, max_value=1, required=False)
    topics = serializers.ListField(child=TextField(max_length=200), max_length=50, required=False)
    state = ChoiceField(Memo.State.choices, required=False)
    loop_type = ChoiceField(Memo.LoopType.choices, required=False)
    priority = ChoiceField(Memo.Priority.choices, required=False)
    due_at = TimeField(required=False, allow_null=True)
    repeat = serializers.CharField(
        required=False,
        allow_null=True,
        max_length=200,
        help_text="An iCalendar RRULE, such as `FREQ=DAILY;BYHOUR=8`, in its person's time zone.",
    )
    expires_at = TimeField(required=False, allow_null=True, help_text="It is archived then.")
    pinned = serializers.BooleanField(required=False)
    scope = ScopeField()
    metadata = MetadataField(required=False)
    audience = AudienceField(required=False)

    def validate_repeat(self, rule: str | None) -> str:
        try:
            return clean_rule(rule) if rule else ""
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name in ("importance", "confidence"):
            if math.isnan(attrs.get(name, 0)):
                raise serializers.ValidationError({name: "Expected a number from 0 to 1."})
        return attrs


class MemoInSerializer(MemoDetailsSerializer):
    id = IdField(required=False, help_text="Makes sending it again safe.")
    text = TextField(limit="memo_characters")
    person = IdField(required=False, allow_null=True, help_text="Its subject.")
    at = TimeField(required=False)


class MemoChangeSerializer(MemoDetailsSerializer):
    text = TextField(limit="memo_characters", required=False)
    status = ChoiceField([Memo.Status.ACTIVE, Memo.Status.ARCHIVED], required=False)


class MemoQuery(PageAsPerson):
    status = ChoiceField([*Memo.Status.values, "all"], default=Memo.Status.ACTIVE.value)
    kind = ChoiceField(Memo.Kind.choices, required=False)
    fact_type = ChoiceField(Memo.FactType.choices, required=False)
    state = ChoiceField(Memo.State.choices, required=False)
    scope = ScopeField(help_text="Only memos of this scope, and those that have none.")
    due_before = TimeField(required=False, help_text="Only open loops that are due by then.")
    subject = IdField(required=False, help_text="Only memos about this person.")
