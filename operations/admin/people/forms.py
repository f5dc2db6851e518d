from collections.abc import Iterable
from typing import Any

from django import forms

from conversations.api.fields import LEVELS
from conversations.api.person_serializers import BigFiveSerializer, HealthSerializer
from conversations.models import Person
from operations.admin.forms import ChangesForm, Paragraph, Words

PREFERENCES = ("pace", "tone", "humour", "topics_to_avoid", "favourite_topics")
SWITCHES = {
    "cross_session_recall": "Recall other sessions",
    "session_continuity": "Carry themes over",
    "remember_agreements": "Remember agreements",
    "pattern_insights": "Point out patterns",
}
TRAITS = tuple(BigFiveSerializer().fields)
BASELINE = tuple(HealthSerializer().fields)
OBJECTS = {"preferences": PREFERENCES, "big_five": TRAITS, "health_baseline": BASELINE}


class ProfileForm(ChangesForm):
    display_name = forms.CharField(required=False)
    time_zone = forms.CharField(help_text="Such as Europe/Kyiv.")
    age_range = forms.CharField(required=False)
    lives_alone = forms.NullBooleanField()
    trust_level = forms.ChoiceField(choices=Person.Trust.choices)
    personality_summary = Paragraph(required=False)
    last_positive_moment = Paragraph(label="Last good moment", required=False)
    pace = forms.CharField(required=False)
    tone = forms.CharField(required=False)
    humour = forms.CharField(required=False)
    topics_to_avoid = Words()
    favourite_topics = Words()
    sleep_hours = forms.FloatField(required=False)
    steps = forms.IntegerField(required=False)
    heart_rate = forms.FloatField(required=False)

    def __init__(self, data: Any, person: Person, *, health: bool) -> None:
        self.health = health
        nested = person.preferences | person.big_five | person.health_baseline
        super().__init__(data, initial=vars(person) | nested)

    def adjust_fields(self) -> None:
        levels = [("", "Not known"), *((level, level.capitalize()) for level in LEVELS)]
        for name in TRAITS:
            self.fields[name] = forms.ChoiceField(choices=levels, required=False)
        for name, label in SWITCHES.items():
            self.fields[name] = forms.BooleanField(label=label, required=False)
        for name in () if self.health else BASELINE:
            del self.fields[name]

    @property
    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        groups: dict[str, Iterable[str]] = {
            "Preferences": PREFERENCES,
            "What they allow": SWITCHES,
            "Big Five": TRAITS,
            **({"Usual health": BASELINE} if self.health else {}),
        }
        grouped = set().union(*groups.values())
        groups = {"Profile": [name for name in self.fields if name not in grouped], **groups}
        return [(title, [self[name] for name in names]) for title, names in groups.items()]

    @property
    def profile(self) -> dict[str, Any]:
        """The changes, in the shape that the API takes."""
        changes = dict(self.cleaned_data)
        for key, names in OBJECTS.items():
            given = {name: changes.pop(name) for name in names if name in changes}
            changes[key] = {name: None if new in ("", []) else new for name, new in given.items()}
        return changes


class EraseForm(forms.Form):
    id = forms.CharField(label="Type their id to confirm")

    def __init__(self, data: Any, person: Person) -> None:
        super().__init__(data)
        self.person = person

    def clean_id(self) -> str:
        if self.cleaned_data["id"] != self.person.external_id.strip():
            raise forms.ValidationError("That is not this person's id.")
        return self.person.external_id
