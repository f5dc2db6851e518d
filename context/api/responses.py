from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from context.api import parts
from context.result import Context
from context.retrieval.candidates import Candidate
from conversations.api.fields import AudienceField
from conversations.api.person_serializers import MoodSerializer
from memory.api.serializers import TIME, MemoSerializer, represent_memos
from memory.search.serializers import HitSerializer


@extend_schema_field(MemoSerializer(many=True))
class MemosField(serializers.Field):
    """Takes its memos from those that the parent has represented, in one go for all its lists."""

    def to_representation(self, value: Any) -> list[dict[str, Any]]:
        assert isinstance(self.parent, ContextSerializer)
        shown = self.parent.represented
        return [shown[memo.external_id] for memo in value if memo.external_id in shown]


class ContextSerializer(serializers.Serializer):
    id = serializers.CharField(allow_null=True, help_text="For feedback; null if read-only.")
    messages = parts.ChatMessageSerializer(many=True, help_text="Ready to send to a chat model.")
    block = serializers.CharField(allow_blank=True, help_text="The memory alone.")
    tokens = serializers.IntegerField(help_text="Of `messages`; never over the budget.")
    audience = AudienceField(source="turn.readers")
    intent = parts.IntentSerializer()
    mode = serializers.CharField(source="turn.mode", allow_blank=True)
    emotion = parts.EmotionalStateSerializer(source="turn.emotion", allow_null=True)
    surfacing = parts.SurfacingSerializer()
    references = parts.ReferenceSerializer(many=True)
    memos = MemosField(help_text="In rank order.")
    essentials = MemosField(help_text="Allergies, medicines and the like, whatever the message.")
    recalled = HitSerializer(many=True)
    instructions = MemosField(help_text="Instructions and boundaries.")
    open_loops = MemosField(help_text="The most urgent first.")
    summary = parts.RecapSerializer(source="background.summary", allow_null=True)
    prior_themes = parts.ThemesSerializer(source="background.prior_themes")
    mood = MoodSerializer(source="background.mood", allow_null=True)
    health = parts.HealthTodaySerializer(source="background.health", allow_null=True)
    relationship = parts.RelationshipSerializer(source="background.relationship", allow_null=True)
    briefs = parts.BriefsSerializer()
    playbook = parts.AppliedPlaybookSerializer(source="*")
    dropped = parts.DroppedSerializer()
    degraded = parts.texts()

    def to_representation(self, instance: Context) -> dict[str, Any]:
        shown = {candidate.item.external_id: candidate for candidate in instance.shown.all_memos}
        memos = represent_memos([c.memo for c in shown.values()], instance.turn.readers)
        # Later words are held to this turn's time, switches and topics to avoid.
        self.represented = {
            memo["id"]: memo | {"later": _later(shown[memo["id"]])} for memo in memos
        }
        return super().to_representation(instance)


def _later(candidate: Candidate) -> list[dict[str, Any]]:
    return [
        {
            "session": w.session,
            "message": w.message,
            "text": w.text,
            "at": TIME.to_representation(w.at),
        }
        for w in candidate.later
        if w.text
    ]
