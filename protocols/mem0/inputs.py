"""What mem0's client sends. An option that is not listed here is refused by name."""

from datetime import UTC, datetime, time
from typing import Any

from django.utils.dateparse import parse_date
from rest_framework import serializers

from core.api import ChoiceField, IdField, MetadataField, StrictSerializer, TextField, TimeField
from memory.search.serializers import MAX_LIMIT

MOST_CONDITIONS = 20


class EntityField(IdField):
    def __init__(self) -> None:
        super().__init__(required=False)

    def to_internal_value(self, data: Any) -> str:
        if data == "*" or isinstance(data, dict | list):
            raise serializers.ValidationError("Name one id. Wildcards and lists are not supported.")
        return super().to_internal_value(data)


class MomentField(TimeField):
    """A time, a date or a Unix timestamp."""

    def to_internal_value(self, value: Any) -> datetime:
        try:
            if isinstance(value, int | float) and not isinstance(value, bool):
                value = datetime.fromtimestamp(value, UTC)
            elif isinstance(value, str) and (day := parse_date(value)):
                value = datetime.combine(day, time(), UTC)
        except (ValueError, OverflowError, OSError):
            raise serializers.ValidationError("There is no such time.") from None
        return super().to_internal_value(value)


class OnlyField(serializers.BooleanField):
    """An option that is accepted with the value that describes what Memotide does anyway."""

    def __init__(self, value: bool) -> None:
        super().__init__(required=False)
        self.only = value

    def to_internal_value(self, data: Any) -> bool:
        if super().to_internal_value(data) != self.only:
            raise serializers.ValidationError(f"Only {self.only} is supported.")
        return self.only


class Mem0Serializer(StrictSerializer):
    unknown = "Memotide does not support this. It supports"


class EntitiesSerializer(Mem0Serializer):
    user_id = EntityField()
    run_id = EntityField()
    agent_id = EntityField()
    app_id = EntityField()


class RangeSerializer(Mem0Serializer):
    gte = MomentField(required=False)
    gt = MomentField(required=False)
    lte = MomentField(required=False)
    lt = MomentField(required=False)


class FiltersSerializer(EntitiesSerializer):
    """Conditions that must all hold, side by side or listed under AND."""

    metadata = MetadataField(required=False)
    created_at = RangeSerializer(required=False)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(_flattened(data) if isinstance(data, dict) else data)

    def validate_metadata(self, wanted: dict[str, Any]) -> dict[str, Any]:
        if any(isinstance(value, dict) or value == "*" for value in wanted.values()):
            raise serializers.ValidationError("Only equality is supported.")
        return wanted


def _flattened(filters: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    waiting = list(filters.items())
    for _ in range(MOST_CONDITIONS):
        if not waiting:
            return flat
        name, value = waiting.pop()
        is_group = isinstance(value, list) and all(isinstance(part, dict) for part in value)
        if is_group and (name == "AND" or (name == "OR" and len(value) == 1)):
            waiting += [pair for part in value for pair in part.items()]
        elif _adds_to(flat.get(name), value):
            flat[name] = flat[name] | value
        elif flat.setdefault(name, value) != value:
            raise serializers.ValidationError({name: ["It is given twice, with two values."]})
    raise serializers.ValidationError({"AND": [f"Send fewer than {MOST_CONDITIONS} conditions."]})


def _adds_to(known: Any, value: Any) -> bool:
    return isinstance(known, dict) and isinstance(value, dict) and known.keys().isdisjoint(value)


class OptionsSerializer(Mem0Serializer):
    # Frameworks still send these from older clients. They name the answers that are given here.
    version = ChoiceField(["v2", "v3"], required=False)
    output_format = ChoiceField(["v1.1"], required=False)


class AddSerializer(EntitiesSerializer, OptionsSerializer):
    messages = serializers.ListField(allow_empty=False)
    filters = EntitiesSerializer(required=False)
    metadata = MetadataField(required=False)
    infer = serializers.BooleanField(default=True)
    timestamp = MomentField(required=False)
    expiration_date = MomentField(required=False)
    async_mode = serializers.BooleanField(required=False, help_text="It finishes either way.")


class ReadSerializer(OptionsSerializer):
    filters = FiltersSerializer()
    latest_only = OnlyField(True)
    show_expired = OnlyField(False)


class Mem0SearchSerializer(ReadSerializer):
    query = TextField()
    top_k = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=10)
    threshold = serializers.FloatField(min_value=0, max_value=1, default=0)
    reference_date = MomentField(required=False)
    rerank = OnlyField(False)
    keyword_search = OnlyField(True)


class PageSerializer(Mem0Serializer):
    page = serializers.IntegerField(min_value=1, max_value=1_000_000, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=100)


class UpdateSerializer(Mem0Serializer):
    text = TextField(limit="memo_characters", required=False)
    metadata = MetadataField(required=False)
    expiration_date = MomentField(required=False, allow_null=True)


class DeleteSerializer(Mem0Serializer):
    delete_linked = serializers.BooleanField(default=False)


class DeleteAllSerializer(EntitiesSerializer):
    filters = TextField(max_length=2000, required=False)
