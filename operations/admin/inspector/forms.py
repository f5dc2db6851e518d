from typing import Any

from django import forms
from django.http import HttpRequest

from context.api.requests import ContextRequestSerializer
from context.turn.request import ContextRequest
from conversations.audiences import WORKSPACE
from conversations.models import Message, Person, Session
from core.errors import Invalid
from core.language.emotions import VALENCES
from core.models import Workspace
from operations.admin.access import granted, may_read_private
from operations.admin.forms import Paragraph, Words, as_the_api_would
from operations.admin.inspector.pickers import Picker
from playbooks.models import Trace
from playbooks.vocabulary import MODES

AS_OF = "In UTC. What was said after it is left out."


def _choices(values: Any) -> list[tuple[str, str]]:
    return [("", "–"), *((value, value) for value in sorted(values))]


class TurnForm(forms.Form):
    emotions = sorted(VALENCES)

    person = Picker("person")
    session = Picker("session")
    message: forms.Field = forms.ModelChoiceField(None, required=False, widget=forms.HiddenInput)
    text = Paragraph(label="Message", required=False)
    emotion = forms.CharField(required=False, widget=forms.TextInput({"list": "emotions"}))
    intensity = forms.FloatField(min_value=0, max_value=10, required=False)
    mode = forms.ChoiceField(choices=_choices(MODES), required=False)
    budget = forms.IntegerField(min_value=1, required=False)
    audience = Words()
    scope = forms.CharField(required=False)
    max_memos = forms.IntegerField(label="Most memos", min_value=0, required=False)
    at = forms.DateTimeField(label="As of", required=False, help_text=AS_OF)
    system = Paragraph(label="System prompt", required=False)
    trace: forms.Field = forms.ModelChoiceField(None, required=False, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, data: Any) -> None:
        super().__init__(data)
        messages = granted(request, Message.objects.all())
        if not may_read_private(request):
            messages = messages.filter(audience__people=None)
        offered = {
            "person": granted(request, Person.objects.all()),
            "session": granted(request, Session.objects.all()),
            "message": messages,
            "trace": granted(request, Trace.objects.all()),
        }
        for name, rows in offered.items():
            self.fields[name].queryset = rows  # type: ignore[attr-defined]
        self.fields["message"].error_messages["invalid_choice"] = "You cannot replay that message."
        self.fields["intensity"].widget.attrs["placeholder"] = "0 to 10"
        self.fields["budget"].widget.attrs["placeholder"] = "tokens"
        self.fields["at"].widget.attrs["placeholder"] = "now"
        self.fields["audience"].widget.attrs["placeholder"] = "as the session or person gives"
        self.fields["audience"].help_text = f"People's ids with commas between, or “{WORKSPACE}”."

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
            **{name: given[name] or None for name in ("text", "mode", "budget", "system", "scope")},
            "audience": WORKSPACE
            if given["audience"] == [WORKSPACE]
            else given["audience"] or None,
            "max_memos": given["max_memos"],
            "emotion": {name: part for name, part in emotion.items() if part is not None} or None,
            "at": given["at"] or (self.stored.at if self.stored else None),
        }
        fields = as_the_api_would(ContextRequestSerializer, data, self.workspace)
        # A chat client sends its own history, so the replay of its turn leaves that out too.
        traced = given["trace"].details.get("setting", {}) if given["trace"] else {}
        return ContextRequest(**fields, replay="at" in fields, held=traced.get("held"))
