from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from core.api import IdField, StrictSerializer
from playbooks.api.bullet_serializers import BulletSerializer
from playbooks.bullets import Bullet, Section
from playbooks.learning.curate import Operation
from playbooks.models import PlaybookVersion
from playbooks.selectors import memo_names


class PlaybookSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    retrieval_strategies = BulletSerializer(many=True)
    context_rules = BulletSerializer(many=True)
    common_mistakes = BulletSerializer(many=True)


class ChangeSerializer(serializers.Serializer):
    operation = serializers.ChoiceField([operation.value for operation in Operation])
    bullet = BulletSerializer()


class PlaybookDiffSerializer(PlaybookSerializer):
    changes = ChangeSerializer(many=True)


class VersionSerializer(serializers.Serializer):
    version = serializers.IntegerField(source="number")
    cause = serializers.ChoiceField(PlaybookVersion.Cause.values)
    created_at = serializers.DateTimeField()


class DiffQuery(StrictSerializer):
    since = serializers.IntegerField(
        min_value=0, required=False, help_text="The version to compare with; by default the last."
    )


class RollbackSerializer(StrictSerializer):
    version = serializers.IntegerField(min_value=0)


class FeedbackSerializer(StrictSerializer):
    rating = serializers.IntegerField(min_value=-1, max_value=1, required=False, allow_null=True)
    helpful = serializers.ListField(child=IdField(), max_length=1000, required=False)
    harmful = serializers.ListField(child=IdField(), max_length=1000, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if all(value is None for value in attrs.values()):
            raise serializers.ValidationError("Give at least one of: rating, helpful, harmful.")
        return attrs


def bullet_data(bullet: Bullet) -> dict[str, Any]:
    return BulletSerializer(bullet, context={"memo_names": memo_names([bullet])}).data


def playbook_data(version: int, bullets: Sequence[Bullet]) -> dict[str, Any]:
    sections = {name.value: [b for b in bullets if b.section == name] for name in Section}
    context = {"memo_names": memo_names(bullets)}
    return PlaybookSerializer({"version": version, **sections}, context=context).data
