"""A form with a field for every number in the policy, whichever section declares it."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django import forms
from pydantic import BaseModel

from core.models.workspaces import DEFAULT_POLICY

FIELDS: dict[Any, type[forms.Field]] = {
    bool: forms.NullBooleanField,
    int: forms.IntegerField,
    float: forms.FloatField,
}


def flattened(overrides: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in overrides.items():
        nested = isinstance(value, dict)
        flat |= flattened(value, f"{prefix}{name}.") if nested else {f"{prefix}{name}": value}
    return flat


class PolicyForm(forms.Form):
    def __init__(self, data: Any, overrides: dict[str, Any]) -> None:
        super().__init__(data, initial=flattened(overrides))
        self.fields.update(_fields(DEFAULT_POLICY, ""))

    @property
    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        grouped = groupby(self, key=lambda field: field.name.partition(".")[0])
        return [(section, list(fields)) for section, fields in grouped]

    @property
    def overrides(self) -> dict[str, Any]:
        overrides: dict[str, Any] = {}
        for path, value in self.cleaned_data.items():
            if value is not None:
                *sections, name = path.split(".")
                place = overrides
                for section in sections:
                    place = place.setdefault(section, {})
                place[name] = value
        return overrides


def _fields(section: BaseModel, prefix: str) -> Iterator[tuple[str, forms.Field]]:
    for name, declared in type(section).model_fields.items():
        path, default = f"{prefix}{name}", getattr(section, name)
        if isinstance(default, BaseModel):
            yield from _fields(default, f"{path}.")
            continue
        label = path.partition(".")[2].replace("_", " ").replace(".", ": ").capitalize()
        field = FIELDS.get(declared.annotation, forms.JSONField)(label=label, required=False)
        field.widget.attrs["placeholder"] = str(default)
        if isinstance(field, forms.NullBooleanField):
            usual = "yes" if default else "no"
            field.widget.choices = [("unknown", f"Default ({usual})"), *field.widget.choices[1:]]
        yield path, field
