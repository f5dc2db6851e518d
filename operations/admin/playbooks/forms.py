from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django import forms

from conversations.models import Person
from core.errors import Invalid
from core.language.emotions import VALENCES
from memory.models import Memo
from operations.admin.forms import Paragraph, Words, as_the_api_would
from playbooks.api.bullet_serializers import FIELDS_OF, BulletRuleSerializer, bullet_from
from playbooks.bullets import Action, Bullet, Selector
from playbooks.selectors import memo_names
from playbooks.vocabulary import MODES

ACTIONS = {
    Action.FAVOUR: "Favour these memos",
    Action.ADMIT: "Admit them at a lower relevance",
    Action.DEMOTE: "Put them last",
    Action.EXCLUDE: "Leave them out",
    Action.CORRECT: "Correct a mistake",
}
CONDITION = {"emotions": "emotions", "modes": "modes", "stages": "stages", "talk": "topics"}
SELECTOR = ("kinds", "fact_types", "topics", "max_age_days", "ids")


def any_of(label: str, values: Iterable[object]) -> forms.MultipleChoiceField:
    choices = [(value, str(value).replace("_", " ")) for value in values]
    return forms.MultipleChoiceField(
        label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple
    )


class BulletForm(forms.Form):
    emotions = any_of("They feel", sorted(VALENCES))
    modes = any_of("The mode is", MODES)
    stages = any_of("The stage is", range(5))
    talk = Words(label="The talk is of")

    kinds = any_of("Of the kind", Memo.Kind.values)
    fact_types = any_of("Facts of the type", Memo.FactType.values)
    topics = Words(label="About")
    max_age_days = forms.IntegerField(label="From the last … days", required=False)
    ids = Words(label="With the id")

    action = forms.ChoiceField(choices=ACTIONS)
    min_relevance = forms.FloatField(label="Lowest relevance to admit", required=False)
    mistake = Paragraph(required=False)
    correction = Paragraph(label="What to tell the assistant", required=False)

    def __init__(self, data: Any, bullet: Bullet | None = None) -> None:
        super().__init__(data, initial=_initial(bullet) if bullet else {})

    @property
    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        groups = {
            "When": CONDITION,
            "Which memos": SELECTOR,
            "What to do": ("action", "min_relevance", "mistake", "correction"),
        }
        return [(title, [self[name] for name in names]) for title, names in groups.items()]

    def bullet(self, person: Person) -> Bullet:
        given = self.cleaned_data
        required, _ = FIELDS_OF[given["action"]]
        memos = {name: given[name] for name in SELECTOR if given[name] not in ([], None)}
        if "memos" in required and not memos:
            raise Invalid(None, "Say which memos it acts on.")
        data = {name: given[name] for name in required - {"memos"}} | {
            "action": given["action"],
            "condition": {key: given[name] for name, key in CONDITION.items()},
            "memos": memos or None,
        }
        return bullet_from(as_the_api_would(BulletRuleSerializer, data, person.workspace), person)


def _initial(bullet: Bullet) -> dict[str, Any]:
    when = {name: list(getattr(bullet.when, key)) for name, key in CONDITION.items()}
    ids = {"ids": list(memo_names([bullet]).values())}
    return vars(bullet) | when | asdict(bullet.memos or Selector()) | ids
