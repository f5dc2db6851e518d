from typing import Any

from django import forms
from django.http import HttpRequest

from context.api.requests import ContextRequestSerializer
from context.turn.request import ContextRequest
from conversations.models import Message, Person, Session
from core.errors import Invalid
from core.language.emotions import VALENCES
from core.models import Workspace
from operations.admin.access import granted, may_read_private
from operations.admin.forms import Paragraph, as_the_api_would
from operations.admin.inspector.pickers import Picker
from playbooks.vocabulary import MODES


def _choices(values: Any) -> list[tuple[str, str]]:
    return [("", "–"), *((value, value) for value in sorted(values))]


class TurnForm(forms.Form):
    person = Picker("person")
    session = Picker("session")
    message: forms.Field = forms.ModelChoiceField(None, required=False, widget=forms.HiddenInput)
    text = Paragraph(label="Message", required=False)
    emotion = forms.ChoiceField(choices=_choices(VALENCES), required=False)
    intensity = forms.FloatField(min_value=0, max_value=10, required=False)
    mode = forms.ChoiceField(choices=_choices(MODES), required=False)
    budget = forms.IntegerField(min_value=1, required=False)
    system = Paragraph(label="System prompt", required=False)

    def __init__(self, request: HttpRequest, data: Any) -> None:
        super().__init__(data)
        messages = granted(request, Message.objects.all())
        if not may_read_private(request):
            messages = messages.filter(audience__people=None)
        offered = {
            "person": granted(request, Person.objects.all()),
            "session": granted(request, Session.objects.all()),
            "message": messages,
        }
        for name, rows in offered.items():
            self.fields[name].queryset = rows  # type: ignore[attr-defined]
        self.fields["message"].error_messages["invalid_choice"] = "You cannot replay that message."
        self.fields["intensity"].widget.attrs["placeholder"] = "0 to 10"
        self.fields["budget"].widget.attrs["placeholder"] = "tokens"

    def clean(self) -> dict[str, Any]:
        """A stored message is replayed until another is typed, or another speaker is chosen."""
        given = self.cleaned_data
        if message := given.get("message"):
            place = {"person": message.person, "session": message.session}
            moved = any(given.get(name) not in (None, row) for name, row in place.items())
            given |= {"message": None} if moved or given.get("text") else place
        return given

    @property
    def stored(self) -> Message | None:
        return self.cleaned_data.get("message") if self.is_bound and self.is_valid() else None

    @property
    def workspace(self) -> Workspace:
        rows = filter(None, [self.cleaned_data["person"], self.cleaned_data["session"]])
        workspaces = {row.workspace for row in rows}
        if not workspaces:
            raise Invalid("person", "Choose a person, a session or both.")
        if len(workspaces) > 1:
            raise Invalid("session", "It is in another workspace than the person.")
        return workspaces.pop()

    def as_request(self) -> ContextRequest:
        given = self.cleaned_data
        rows = [name for name in ("person", "session", "message") if given[name]]
        emotion = {"primary": given["emotion"] or None, "intensity": given["intensity"]}
        data = {
            **{name: given[name].external_id for name in rows},
            **{name: given[name] or None for name in ("text", "mode", "budget", "system")},
            "emotion": {name: part for name, part in emotion.items() if part is not None} or None,
            "at": self.stored.at if self.stored else None,
        }
        return ContextRequest(**as_the_api_would(ContextRequestSerializer, data, self.workspace))
