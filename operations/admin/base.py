from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from unfold.admin import ModelAdmin

from core.errors import Invalid, Refusal
from operations.admin.access import granted, workspaces_of
from operations.templatetags.links import list_url, page_url

View = Callable[..., HttpResponse]


class ScopedAdmin(ModelAdmin):
    """A list of the rows in one's own workspaces, and pages that take such a row.

    Django's own add, change and delete views are not routed, since they would write past the
    services. `pages` maps a route to a view; the route's last part names it.
    """

    workspace_path = "workspace"
    pages: dict[str, View] = {}
    when_empty = ""

    actions: Any = None
    list_before_template = "admin/parts/chosen_filters.html"
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return granted(request, super().get_queryset(request), self.workspace_path)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.admin_site.has_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.admin_site.has_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return "\0" not in value and super().lookup_allowed(lookup, value, request)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = list(super().get_list_display(request))
        if len(workspaces_of(request)[:2]) < 2:
            with suppress(ValueError):
                columns.remove("workspace")
        return columns

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        listing = self.admin_site.admin_view(self.changelist_view)
        return [path("", listing, name=f"{prefix}_changelist")] + [
            path(route, self._serve(view), name=f"{prefix}_{route.split('/')[-2]}")
            for route, view in self.pages.items()
        ]

    def _serve(self, view: View) -> View:
        def serve(request: HttpRequest, pk: int | None = None, **parts: Any) -> HttpResponse:
            rows = [] if pk is None else [get_object_or_404(self.get_queryset(request), pk=pk)]
            try:
                response = view(request, *rows, **parts)
                if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
                    # Logging in leads back to the button's address, but without its form.
                    raise Invalid(None, "Nothing was changed, as you had to log in. Try it again.")
                return response
            except Refusal as refusal:
                messages.error(request, refusal.message)
                here = page_url(rows[0]) if rows else ""
                return redirect(here if here not in ("", request.path) else list_url(self.model))

        return self.admin_site.admin_view(serve)
