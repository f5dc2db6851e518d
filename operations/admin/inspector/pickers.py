"""Choosing a person or a session. Two can share a name, so each also shows where it belongs."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.contrib.admin.widgets import AutocompleteSelect
from django.http import HttpRequest, HttpResponse

from conversations.models import Person, Session
from operations.templatetags.links import list_url
from playbooks.models import Trace


def label_of(row: Person | Session) -> str:
    name, key = str(row), row.external_id
    known_as = name if name.casefold() == key.casefold() else f"{name} ({key})"
    return f"{known_as} · {row.workspace.name}"


class Choices(AutocompleteJsonView):
    def process_request(self, request: HttpRequest) -> Any:
        term, *rest = super().process_request(request)
        return term.replace("\0", ""), *rest

    def serialize_result(self, obj: Any, to_field_name: str) -> dict[str, str]:
        label = label_of(obj) if isinstance(obj, Person | Session) else str(obj)
        return {"id": str(obj.pk), "text": label}


def choices(request: HttpRequest) -> HttpResponse:
    return Choices.as_view(admin_site=admin.site)(request)  # type: ignore[return-value]


class PickerWidget(AutocompleteSelect):
    def get_url(self) -> str:
        return list_url(Trace, "choices")

    def optgroups(self, name: str, value: Any, attr: Any = None) -> Any:
        # Django looks up whatever was sent, even after the field has refused it.
        return super().optgroups(name, [key for key in value if key.isdecimal()], attr)


class Picker(forms.ModelChoiceField):
    def __init__(self, name: str) -> None:
        widget = PickerWidget(Trace._meta.get_field(name), admin.site)
        super().__init__(None, required=False, widget=widget)

    def label_from_instance(self, obj: Any) -> str:
        return label_of(obj)
