from typing import Any

from django import forms

from memory.models import Memo
from memory.services.write_memo import ONLY_FOR
from operations.admin.forms import ChangesForm, Paragraph, Words


def share_field() -> forms.FloatField:
    return forms.FloatField(min_value=0, max_value=1, help_text="From 0 to 1.")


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
    due_at = forms.DateTimeField(
        label="Due (UTC)",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
    )
    confidence = share_field()
    importance = share_field()
    topics = Words()

    def __init__(self, data: Any, memo: Memo) -> None:
        initial = {name: getattr(memo, name) for name in self.base_fields}
        initial["confidence"] = round(memo.confidence, 4)
        initial["due_at"] = memo.due_at and memo.due_at.replace(second=0, microsecond=0)
        self.memo = memo
        super().__init__(data, initial=initial)

    def adjust_fields(self) -> None:
        for name, kinds in (ONLY_FOR | {"due_at": ONLY_FOR["state"]}).items():
            if self.memo.kind not in kinds:
                self.fields.pop(name, None)


class NewMemoForm(forms.Form):
    text = Paragraph(help_text="In their own voice, such as “I am allergic to penicillin.”")
    kind = forms.ChoiceField(choices=[("", "Work it out"), *Memo.Kind.choices], required=False)
    pinned = forms.BooleanField(label="Pin it, so that it is in every prompt", required=False)
