"""A bullet, as clients write it and read it."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from conversations.audiences import Readers
from conversations.models import Person
from core.api import ChoiceField, IdField, StrictSerializer, TextField
from core.errors import Invalid
from core.language.emotions import VALENCES, emotion_name
from memory.models import Memo
from playbooks.bullets import Action, Bullet, Condition, Selector
from playbooks.vocabulary import MODES
from playbooks.wording import describe

# Each action's required fields, and those that it may also have.
FIELDS_OF = {
    Action.FAVOUR: ({"memos"}, set()),
    Action.ADMIT: ({"memos", "min_relevance"}, set()),
    Action.DEMOTE: ({"memos"}, set()),
    Action.EXCLUDE: ({"memos"}, set()),
    Action.CORRECT: ({"mistake", "correction"}, {"memos"}),
}


class OneOrManyField(serializers.ListField):
    def __init__(self, child: serializers.Field) -> None:
        super().__init__(child=child, max_length=50, required=False)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return tuple(sorted(set(super().run_validation(data))))


class EmotionField(ChoiceField):
    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(emotion_name(data) if isinstance(data, str) else data)


class StageField(serializers.IntegerField):
    default_error_messages = dict.fromkeys(
        ["invalid", "min_value", "max_value"], "Expected one of: 0, 1, 2, 3, 4."
    )


class TopicField(TextField):
    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(data).strip().lower()


class ConditionSerializer(StrictSerializer):
    emotions = OneOrManyField(EmotionField(sorted(VALENCES)))
    modes = OneOrManyField(ChoiceField(MODES))
    stages = OneOrManyField(StageField(min_value=0, max_value=4))
    topics = OneOrManyField(TopicField(max_length=200))


class SelectorSerializer(StrictSerializer):
    kinds = OneOrManyField(ChoiceField(Memo.Kind.values))
    fact_types = OneOrManyField(ChoiceField(Memo.FactType.values))
    topics = OneOrManyField(TopicField(max_length=200))
    max_age_days = serializers.IntegerField(
        min_value=1, max_value=36_500, required=False, allow_null=True
    )
    ids = OneOrManyField(IdField())

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not any(attrs.values()):
            raise serializers.ValidationError(f"Give at least one of: {', '.join(self.fields)}.")
        if attrs.get("fact_types") and Memo.Kind.FACT not in (attrs.get("kinds") or ["fact"]):
            raise serializers.ValidationError({"fact_types": "Only facts have a type."})
        return attrs

    def to_representation(self, instance: Selector) -> dict[str, Any]:
        names = self.context["memo_names"]
        ids = [names[id_] for id_ in instance.ids if id_ in names]
        return super().to_representation(instance) | {"ids": ids}


class BulletRuleSerializer(StrictSerializer):
    action = ChoiceField([action.value for action in Action])
    condition = ConditionSerializer(source="when", required=False)
    memos = SelectorSerializer(required=False, allow_null=True)
    min_relevance = serializers.FloatField(
        min_value=0, max_value=1, required=False, allow_null=True
    )
    mistake = TextField(max_length=500, required=False, allow_blank=True)
    correction = TextField(max_length=500, required=False, allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        action = attrs["action"]
        required, optional = FIELDS_OF[action]
        given = {name for name, value in attrs.items() if value is not None and str(value).strip()}
        errors = dict.fromkeys(sorted(required - given), f"The action {action!r} needs it.")
        unused = given - required - optional - {"action", "when"}
        errors |= dict.fromkeys(sorted(unused), f"The action {action!r} does not take it.")
        if errors:
            raise serializers.ValidationError(errors)
        return attrs


class BulletSerializer(BulletRuleSerializer):
    id = serializers.CharField()
    text = serializers.SerializerMethodField(help_text="What it does, in plain words.")
    learned = serializers.BooleanField(help_text="False if a client wrote it.")
    helpful = serializers.IntegerField()
    harmful = serializers.IntegerField()

    def get_text(self, bullet: Bullet) -> str:
        return describe(bullet)


def bullet_from(data: Mapping[str, Any], person: Person) -> Bullet:
    """`data` is what a BulletRuleSerializer validated."""
    memos = data.get("memos")
    return Bullet(
        action=Action(data["action"]),
        when=Condition(**data.get("when", {})),
        memos=Selector(**memos | {"ids": _keys(memos.get("ids", ()), person)}) if memos else None,
        min_relevance=data.get("min_relevance"),
        mistake=data.get("mistake", "").strip(),
        correction=data.get("correction", "").strip(),
    )


def _keys(ids: tuple[str, ...], person: Person) -> tuple[int, ...]:
    visible = Memo.objects.visible_to(Readers.of(person.workspace, [person]))
    keys = dict(visible.filter(external_id__in=ids).values_list("external_id", "pk"))
    if missing := [id_ for id_ in ids if id_ not in keys]:
        raise Invalid("memos.ids", f"This person can see no memo {missing[0]!r}.")
    return tuple(sorted(keys.values()))
