"""The steps that every page shares: show it, take its form, and say that the change was made."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.decorators import permission_required
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from core.errors import Refusal
from operations.admin.access import staff_member
from operations.templatetags.links import list_url, page_url


def needs(*permissions: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return permission_required(permissions, raise_exception=True)


def superusers_only(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not staff_member(request).is_superuser:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return checked


def show(
    request: HttpRequest, template: str, title: str, under: Model | type[Model], /, **context: Any
) -> HttpResponse:
    """`under` is the list, or the row, that the page belongs to."""
    model = type(under) if isinstance(under, Model) else under
    trail = [(str(model._meta.verbose_name_plural).capitalize(), list_url(model))]
    if isinstance(under, Model):
        trail.append((str(under), page_url(under)))
    shell = {"title": title, "trail": trail, "back": trail[-1][1]}
    return TemplateResponse(
        request, f"admin/{template}.html", admin.site.each_context(request) | shell | context
    )


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def attempt(form: forms.BaseForm) -> Iterator[None]:
    """A service's refusal becomes an error on the form, which still holds what was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


def log(request: HttpRequest, model: type[Model], pk: int, what: str) -> None:
    """The log outlives an erasure, so it knows a row by its number and never by a name."""
    LogEntry.objects.create(
        user=staff_member(request),
        content_type=ContentType.objects.get_for_model(model),
        object_id=str(pk),
        object_repr=f"{str(model._meta.verbose_name).capitalize()} {pk}",
        action_flag=CHANGE,
        change_message=what,
    )


def done(request: HttpRequest, row: Model, what: str, to: str = "") -> HttpResponse:
    """`what` is logged, so it must not quote anyone. It is empty if there was nothing to do."""
    if what:
        log(request, type(row), row.pk, what)
        messages.success(request, what)
    else:
        messages.info(request, "Nothing was changed.")
    return redirect(to or page_url(row))
