from typing import Any

from django import forms
from rest_framework.serializers import Serializer

from core.api.errors import causes
from core.errors import Invalid
from core.models import Workspace


def as_the_api_would(
    serializer: type[Serializer], data: dict[str, Any], workspace: Workspace
) -> dict[str, Any]:
    """Validate with the API's own rules, so that the admin stores nothing that it would refuse."""
    bound = serializer(data=data, context={"workspace": workspace})
    if not bound.is_valid():
        path, cause = next(causes(bound.errors))
        raise Invalid(path.partition("[")[0].rpartition(".")[2], cause)
    return bound.validated_data


class ChangesForm(forms.Form):
    """Yields only what the operator touched, so a change made meanwhile is not written over."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class Paragraph(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str | None:
        # Browsers send every line break as CRLF.
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class Words(forms.CharField):
    """A list, typed with commas between its items."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> Any:
        text = super().to_python(self.prepare_value(value)) or ""
        return [word.strip() for word in text.split(",") if word.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)
