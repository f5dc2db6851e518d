import csv
import io
from typing import Any

from django import forms
from django.http import QueryDict
from rest_framework.serializers import Serializer

from core.api.errors import causes
from core.errors import Invalid
from core.models import Workspace

OVERTAKEN = "This was changed after you opened the page. Open it again to see what it is now."


def as_the_api_would(
    serializer: type[Serializer], data: dict[str, Any], workspace: Workspace
) -> dict[str, Any]:
    """Validate with the API's own rules, so that the admin stores nothing that it would refuse."""
    bound = serializer(data=data, context={"workspace": workspace})
    if not bound.is_valid():
        path, cause = next(causes(bound.errors))
        raise Invalid(path.partition("[")[0].rpartition(".")[2], cause)
    return bound.validated_data


class ChangesMixin(forms.BaseForm):
    """Takes only what the operator touched, and refuses what someone else changed meanwhile.

    The page carries what each field held when it was opened; `initial` is what it holds now.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.adjust_fields()
        for field in self.fields.values():
            field.show_hidden_initial = not field.disabled
        self.from_page = any(key.startswith("initial-") for key in self.data)
        if self.from_page and isinstance(self.data, QueryDict):
            # An empty list is not sent, and Django would take what was chosen for what was there.
            self.data = self.data.copy()
            for name, field in self.fields.items():
                if isinstance(field, forms.ModelMultipleChoiceField):
                    self.data.setlistdefault(self.add_initial_prefix(name), [])

    def adjust_fields(self) -> None:
        """Add or remove fields here."""

    def clean(self) -> dict[str, Any]:
        super().clean()
        if self.from_page:
            for name in filter(self._overtaken, self.changed_data):
                self.add_error(name, OVERTAKEN)
        return {name: new for name, new in self.cleaned_data.items() if name in self.changed_data}

    def _overtaken(self, name: str) -> bool:
        bound, field = self[name], self.fields[name]
        hidden = field.hidden_widget()
        opened = hidden.value_from_datadict(self.data, self.files, bound.html_initial_name)
        return all(field.has_changed(bound.initial, value) for value in (opened, bound.data))


class ChangesForm(ChangesMixin, forms.Form):
    pass


class Paragraph(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str | None:
        # Browsers send every line break as CRLF.
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class Words(forms.CharField):
    """A list, typed with commas between its items. An item with a comma is in double quotes."""

    def __init__(self, **kwargs: Any) -> None:
        help_text = 'With commas between them, and "quotes, around" one that has a comma.'
        super().__init__(required=False, help_text=help_text, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(_quoted, value)) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> Any:
        text = super().to_python(self.prepare_value(value)) or ""
        try:
            rows = list(csv.reader(io.StringIO(text), skipinitialspace=True))
        except csv.Error:
            raise forms.ValidationError("This cannot be read as a list.") from None
        return [word.strip() for row in rows for word in row if word.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


def _quoted(word: str) -> str:
    return '"{}"'.format(word.replace('"', '""')) if {",", '"'} & set(word) else word
