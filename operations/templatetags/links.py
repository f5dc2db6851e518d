from typing import Any

from django import template
from django.contrib.admin.views.main import ChangeList
from django.db.models import Model
from django.urls import reverse

from conversations.models import Message, Person, Session

register = template.Library()


@register.filter("page")
def page_url(row: Model, page: str = "change") -> str:
    return reverse(_name(type(row), page), args=[row.pk])


def list_url(model: type[Model], page: str = "changelist", **query: Any) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return reverse(_name(model, page), query=given)


@register.filter("place")
def message_url(message: Message) -> str:
    """Its place in its transcript."""
    if message.session_id:
        transcript = page_url(Session(pk=message.session_id))
    else:
        transcript = page_url(Person(pk=message.person_id), "messages")
    return f"{transcript}?message={message.pk}#message-{message.pk}"


@register.filter
def chosen_filters(changelist: ChangeList) -> list[tuple[Any, object, str]]:
    """Each filter in force: its title, its value, and the address of the list without it."""
    return [
        (
            spec.title,
            choice["display"],
            changelist.get_query_string(remove=list(spec.used_parameters)),
        )
        for spec in changelist.filter_specs
        for choice in list(spec.choices(changelist))[1:]
        if choice["selected"]
    ]


def _name(model: type[Model], page: str) -> str:
    return f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}"
