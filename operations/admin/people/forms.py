from typing import Any

from django import forms

from conversations.models import Person
from operations.admin.forms import ChangesForm, Paragraph, Words

PREFERENCES = ("pace", "tone", "humour", "topics_to_avoid", "favourite_topics")
SWITCHES = {
    "cross_session_recall": "Recall other sessions",
    "session_continuity": "Carry themes over",
    "remember_agreements": "Remember agreements",
    "pattern_insights": "Point out patterns",
}


class ProfileForm(ChangesForm):
    display_name = forms.CharField(required=False)
    time_zone = forms.CharField()
    age_range = forms.CharField(required=False)
    lives_alone = forms.NullBooleanField()
    trust_level = forms.ChoiceField(choices=Person.Trust.choices)
    pace = forms.CharField(required=False)
    tone = forms.CharField(required=False)
    humour = forms.CharField(required=False)
    topics_to_avoid = Words(required=False, help_text="With commas between them.")
    favourite_topics = Words(required=False, help_text="With commas between them.")
    personality_summary = Paragraph(required=False)

    def __init__(self, data: Any, person: Person) -> None:
        super().__init__(data, initial=vars(person) | person.preferences)
        for name, label in SWITCHES.items():
            self.fields[name] = forms.BooleanField(
                label=label, required=False, show_hidden_initial=True
            )

    @property
    def profile(self) -> dict[str, Any]:
        """The changes, in the shape that the API takes."""
        changes = self.changes
        preferences = {name: changes.pop(name) or None for name in PREFERENCES if name in changes}
        return changes | {"preferences": preferences}


class EraseForm(forms.Form):
    id = forms.CharField(label="Type their id to confirm")

    def __init__(self, data: Any, person: Person) -> None:
        super().__init__(data)
        self.person = person

    def clean_id(self) -> str:
        if self.cleaned_data["id"] != self.person.external_id.strip():
            raise forms.ValidationError("That is not this person's id.")
        return self.person.external_id
