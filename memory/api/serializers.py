"""A memo as clients see it. Pass `readers` in the context; with none, the key is reading."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import F, OuterRef, QuerySet
from django.db.models.functions import JSONObject
from django.utils import timezone
from rest_framework import serializers

from conversations.api.fields import AudienceField
from conversations.audiences import ANY_READERS, WORKSPACE, Readers
from conversations.models import Audience
from core.api import MetadataField
from core.errors import NotFound
from core.prepared import AnyOf, Param, prepared
from memory.loops.timing import as_of
from memory.models import LaterLink, Memo, Reinforcement

SOURCES_SHOWN = 100
LATER_SHOWN = 5
PLAIN_FIELDS = (
    "text",
    "kind",
    "status",
    "confidence",
    "importance",
    "pinned",
    "topics",
    "metadata",
    "source",
    "reinforcement_count",
)
OPTIONAL_FIELDS = ("fact_type", "state", "loop_type", "priority", "repeat", "scope")
TIME_FIELDS = (
    "due_at",
    "expires_at",
    "held_from",
    "held_until",
    "last_reinforced_at",
    "created_at",
)
TIME = serializers.DateTimeField()


def represent_memos(
    memos: Iterable[Memo], readers: Readers | None, at: datetime | None = None
) -> list[dict[str, Any]]:
    """One query however many there are. Every context calls this, so it skips DRF's fields."""
    now = timezone.now()
    memos = [as_of(memo, at or now, may_close=False) for memo in memos]
    if not memos:
        return []
    links = _links([memo.pk for memo in memos], readers)
    return [
        {
            "id": memo.external_id,
            **{name: getattr(memo, name) for name in PLAIN_FIELDS},
            **{name: getattr(memo, name) or None for name in OPTIONAL_FIELDS},
            **{name: TIME.to_representation(getattr(memo, name)) for name in TIME_FIELDS},
            **links[memo.pk],
            "strength": memo.strength_at(now).value,
        }
        for memo in memos
        if memo.pk in links
    ]


def _links(ids: list[int], readers: Readers | None) -> dict[int, dict[str, Any]]:
    rows = _linked(for_readers=bool(readers)).all(ids=ids, **(readers.params if readers else {}))
    return {
        pk: {
            "person": person,
            "superseded_by": successor,
            "audience": WORKSPACE if people is None else names,
            "sources": [{"session": s["session"], "message": s["message"]} for s in sources],
            "later": [_later(**link) for link in reversed(later)],
        }
        for pk, person, successor, people, names, sources, later in rows
    }


def _later(*, session: str | None, message: str, text: str, at: str) -> dict[str, Any]:
    time = TIME.to_representation(datetime.fromisoformat(at))
    return {"session": session, "message": message, "text": text, "at": time}


@prepared
def _linked(*, for_readers: bool) -> QuerySet[Memo, Any]:
    anchors = Reinforcement.objects.filter(memo=OuterRef("pk"), message__isnull=False)
    links = LaterLink.objects.filter(memo=OuterRef("pk")).standing()
    if for_readers:
        links = links.visible_to(ANY_READERS)
        anchors = anchors.filter(message__audience__in=Audience.objects.visible_to(ANY_READERS))
    ids = {"session": "message__session__external_id", "message": "message__external_id"}
    sources = anchors.order_by("said_at", "pk").values(json=JSONObject(**ids))[:SOURCES_SHOWN]
    link = JSONObject(**ids, text="text", at="message__at")
    later = links.order_by("-message__at", "-message").values(json=link)[:LATER_SHOWN]
    return Memo.objects.filter(AnyOf(F("pk"), Param("ids"))).values_list(
        "pk",
        "person__external_id",
        "superseded_by__external_id",
        "audience__people",
        "audience__names",
        ArraySubquery(sources),
        ArraySubquery(later),
    )


class MemoListSerializer(serializers.ListSerializer):
    def to_representation(self, data: Any) -> list[Any]:
        return represent_memos(data, self.context.get("readers"), self.context.get("at"))


class SourceSerializer(serializers.Serializer):
    session = serializers.CharField(allow_null=True)
    message = serializers.CharField()


class LaterSerializer(SourceSerializer):
    text = serializers.CharField()
    at = serializers.DateTimeField()


class MemoSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    kind = serializers.ChoiceField(Memo.Kind.choices)
    person = serializers.CharField(allow_null=True, help_text="Its subject.")
    audience = AudienceField()
    scope = serializers.CharField(allow_null=True)
    status = serializers.ChoiceField(Memo.Status.choices)
    strength = serializers.FloatField()
    confidence = serializers.FloatField()
    importance = serializers.FloatField()
    fact_type = serializers.ChoiceField(Memo.FactType.choices, allow_null=True)
    state = serializers.ChoiceField(Memo.State.choices, allow_null=True)
    loop_type = serializers.ChoiceField(Memo.LoopType.choices, allow_null=True)
    priority = serializers.ChoiceField(Memo.Priority.choices, allow_null=True)
    due_at = serializers.DateTimeField(
        allow_null=True, help_text="With `repeat`, the occurrence that is due or next."
    )
    repeat = serializers.CharField(allow_null=True, help_text="An iCalendar RRULE.")
    expires_at = serializers.DateTimeField(allow_null=True)
    pinned = serializers.BooleanField()
    topics = serializers.ListField(child=serializers.CharField())
    metadata = MetadataField()
    source = serializers.ChoiceField(Memo.Source.choices)  # type: ignore[assignment]
    sources = SourceSerializer(many=True, help_text=f"The first {SOURCES_SHOWN}.")
    later = LaterSerializer(
        many=True, help_text=f"The last {LATER_SHOWN} messages that may have changed it."
    )
    reinforcement_count = serializers.IntegerField()
    last_reinforced_at = serializers.DateTimeField()
    held_from = serializers.DateTimeField()
    held_until = serializers.DateTimeField(allow_null=True)
    superseded_by = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()

    class Meta:
        list_serializer_class = MemoListSerializer

    def to_representation(self, instance: Memo) -> dict[str, Any]:
        shown = represent_memos([instance], self.context.get("readers"))
        if not shown:
            raise NotFound("memo", "The memo has just been deleted.")
        return shown[0]
