from collections.abc import Iterable
from typing import Any

from rest_framework import serializers

from conversations.api.fields import AudienceField
from conversations.audiences import Readers
from conversations.models import Message
from core.api import (
    ChoiceField,
    IdField,
    MetadataField,
    ScopeField,
    StrictSerializer,
    TextField,
    TimeField,
)
from memory.api.serializers import represent_memos
from memory.models import Memo
from memory.search.corpora import CORPORA
from memory.search.query import Hit

MAX_LIMIT = 200
TIME = serializers.DateTimeField()


class OneOrMany(serializers.ListField):
    def __init__(self, choices: Iterable[str], **kwargs: Any) -> None:
        child = ChoiceField(list(choices))
        super().__init__(child=child, allow_empty=False, max_length=20, required=False, **kwargs)

    def to_internal_value(self, data: Any) -> list[Any]:
        return super().to_internal_value([data] if isinstance(data, str) else data)


class SearchSerializer(StrictSerializer):
    query = TextField(source="text")
    person = IdField(required=False, help_text='Who asks: the "I" of the query.')
    session = IdField(required=False, help_text="Its readers are the default audience.")
    audience = AudienceField(required=False, help_text="Who will read the results.")
    scope = ScopeField(help_text="It, and what has none. By default, the session's.")
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=10)
    types = OneOrMany(CORPORA)
    at = TimeField(required=False, help_text='What "yesterday" is counted from.')
    as_of = TimeField(required=False, help_text="Search what had been said, and held, by then.")
    since = TimeField(required=False)
    until = TimeField(required=False, help_text="Not included.")
    in_sessions = serializers.ListField(child=IdField(), max_length=1000, required=False)
    metadata = MetadataField(required=False, help_text="A result or its source must contain this.")
    kind = OneOrMany(Memo.Kind.values, source="kinds")
    fact_type = OneOrMany(Memo.FactType.values, source="fact_types")
    state = ChoiceField(Memo.State.values, required=False)
    status = OneOrMany(Memo.Status.values, source="statuses")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "since" in attrs and "until" in attrs and attrs["until"] <= attrs["since"]:
            raise serializers.ValidationError({"until": "It must be later than `since`."})
        return attrs


def represent_hits(hits: Iterable[Hit], readers: Readers | None) -> list[dict[str, Any]]:
    """Every search and context calls this, so it skips DRF's fields."""
    hits = list(hits)
    shown = represent_memos([hit.item for hit in hits if isinstance(hit.item, Memo)], readers)
    memos = {memo["id"]: memo for memo in shown}
    results = []
    for hit in hits:
        if isinstance(hit.item, Message):
            results.append(_message(hit.item) | _scores(hit))
        elif memo := memos.get(hit.item.external_id):
            common = {"type": "memo", "session": None, "at": memo["held_from"]}
            results.append(common | memo | _scores(hit))
    return results


def _message(message: Message) -> dict[str, Any]:
    return {
        "type": "message",
        "id": message.external_id,
        "session": message.session and message.session.external_id,
        "person": message.person and message.person.external_id,
        "scope": message.scope or None,
        "role": message.role,
        "text": message.text,
        "at": TIME.to_representation(message.at),
        "metadata": message.metadata,
    }


def _scores(hit: Hit) -> dict[str, Any]:
    parts = {name: round(part, 3) for name, part in hit.explanation.items()}
    return {
        "relevance": round(hit.relevance, 4),
        "score": round(hit.score, 3),
        "explanation": {name: part for name, part in parts.items() if part},
        "outdated": hit.outdated,
        "excerpt": hit.excerpt,
    }


class HitListSerializer(serializers.ListSerializer):
    def to_representation(self, data: Any) -> list[Any]:
        return represent_hits(data, self.context.get("readers"))


class HitSerializer(serializers.Serializer):
    """A message or a memo. A memo also has all the fields that it has under /memos/."""

    type = serializers.ChoiceField(list(CORPORA))
    id = serializers.CharField()
    session = serializers.CharField(allow_null=True)
    person = serializers.CharField(allow_null=True)
    scope = serializers.CharField(allow_null=True)
    role = serializers.ChoiceField(Message.Role.choices, required=False)
    text = serializers.CharField()
    at = serializers.DateTimeField()
    metadata = MetadataField()
    relevance = serializers.FloatField(help_text="From 0 to 1. Chance matches stay under 0.5.")
    score = serializers.FloatField()
    explanation = serializers.DictField(
        child=serializers.FloatField(), help_text="What each signal added to the score."
    )
    outdated = serializers.BooleanField(help_text="It has been replaced, corrected or archived.")
    excerpt = serializers.CharField(allow_null=True, help_text="The part of a long text that fits.")

    class Meta:
        list_serializer_class = HitListSerializer

    def to_representation(self, instance: Hit) -> dict[str, Any]:
        return next(iter(represent_hits([instance], self.context.get("readers"))), {})


class ResultsSerializer(serializers.Serializer):
    results = HitSerializer(many=True)
    audience = AudienceField()
    degraded = serializers.ListField(
        child=serializers.CharField(), help_text='"embedder" if only words could be matched.'
    )
