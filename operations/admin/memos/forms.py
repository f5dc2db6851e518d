from typing import Any

from django import forms
from django.utils import timezone

from memory.loops.timing import as_of
from memory.models import Memo
from memory.services.write_memo import ONLY_FOR
from operations.admin.forms import ChangesForm, Paragraph, Words


def share_field() -> forms.FloatField:
    return forms.FloatField(min_value=0, max_value=1, help_text="From 0 to 1.")


def time_field(label: str, help_text: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    return forms.DateTimeField(label=label, help_text=help_text, required=False, widget=widget)


class MemoForm(ChangesForm):
    text = Paragraph(
        help_text="Once you reword it, a statement that disagrees is flagged for your review "
        "and no longer replaces it."
    )
    kind = forms.ChoiceField(choices=Memo.Kind.choices)
    fact_type = forms.ChoiceField(choices=Memo.FactType.choices)
    loop_type = forms.ChoiceField(choices=Memo.LoopType.choices)
    priority = forms.ChoiceField(choices=Memo.Priority.choices)
    state = forms.ChoiceField(choices=Memo.State.choices)
    due_at = time_field("Due (UTC)", "Left alone, it follows a day or an hour that you reword.")
    repeat = forms.CharField(
        label="Repeats",
        required=False,
        empty_value=None,
        help_text="An RRULE, such as FREQ=DAILY;BYHOUR=8.",
    )
    expires_at = time_field("Expires (UTC)", "It is archived then.")
    scope = forms.CharField(
        required=False, empty_value=None, help_text="A project or an app. Empty: all of them."
    )
    confidence = share_field()
    importance = share_field()
    topics = Words()

    def __init__(self, data: Any, memo: Memo) -> None:
        shown = as_of(memo, timezone.now(), may_close=False)
        initial = {name: getattr(shown, name) for name in self.base_fields}
        initial["confidence"] = round(memo.confidence, 4)
        for name in ("due_at", "expires_at"):
            initial[name] = initial[name] and initial[name].replace(second=0, microsecond=0)
        self.memo = memo
        super().__init__(data, initial=initial)

    def adjust_fields(self) -> None:
        for name, kinds in (ONLY_FOR | {"due_at": ONLY_FOR["state"]}).items():
            if self.memo.kind not in kinds:
                self.fields.pop(name, None)


class NewMemoForm(forms.Form):
    text = Paragraph(help_text="In their own voice, such as “I am allergic to penicillin.”")
    kind = forms.ChoiceField(choices=[("", "Work it out"), *Memo.Kind.choices], required=False)
    scope = forms.CharField(required=False, help_text="A project or an app. Empty: all of them.")
    pinned = forms.BooleanField(label="Pin it, so that it is in every prompt", required=False)
