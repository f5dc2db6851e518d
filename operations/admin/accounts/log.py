from collections.abc import Iterable, Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import Model
from django.http import HttpRequest

from operations.admin.accounts.permissions import SuperuserAdmin


class LogAdmin(SuperuserAdmin):
    list_display = ["action_time", "user", "about", "what"]
    list_display_links = None
    list_filter = [("user", admin.RelatedOnlyFieldListFilter), "action_time"]
    list_select_related = ["user"]
    search_fields = ["user__username", "object_repr", "change_message"]
    search_help_text = "Search by who, to what, or what they did"
    show_full_result_count = False
    when_empty = "What staff change, export and erase is listed here."

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def about(self, entry: LogEntry) -> str:
        return entry.object_repr

    def what(self, entry: LogEntry) -> str:
        return "Deleted." if entry.is_deletion() else entry.get_change_message()


def describe_changes(form: forms.BaseForm) -> Iterator[str]:
    """Who may do what is the point of the log, so it names each grant and not only the field."""
    for name in form.changed_data:
        field, before, after = form.fields[name], form[name].initial, form.cleaned_data[name]
        label = str(form[name].label).lower()
        if isinstance(field, forms.ModelMultipleChoiceField):
            if gained := _names(set(after) - set(before or ())):
                yield f"Granted {label}: {gained}."
            if lost := _names(set(before or ()) - set(after)):
                yield f"Removed {label}: {lost}."
        elif isinstance(field, forms.BooleanField):
            yield f"Turned “{label}” {'on' if after else 'off'}."
        else:
            yield f"Changed the {label} from “{before}” to “{after}”."


def _names(rows: Iterable[Any]) -> str:
    return ", ".join(sorted(getattr(row, "codename", None) or str(row) for row in rows))
