from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from conversations.models import Person
from core.models import ApiKey, Workspace
from operations.admin.access import staff_member
from operations.admin.base import ScopedAdmin
from operations.admin.counts import count_of
from operations.admin.workspaces import keys, policy, views
from operations.templatetags.cells import cell, when


@admin.register(Workspace)
class WorkspaceAdmin(ScopedAdmin):
    workspace_path = "pk"
    pages = {
        "add/": views.add,
        "<int:pk>/change/": views.detail,
        "<int:pk>/rename/": views.rename,
        "<int:pk>/delete/": views.delete,
        "<int:pk>/policy/": policy.policy,
        "<int:pk>/key/": keys.new_key,
        "<int:pk>/keys/<slug:key>/revoke/": keys.revoke,
    }
    when_empty = "No workspaces."
    list_display = ["title", "people_count", "key_count", "policy_state", "created"]
    ordering = search_fields = ["name"]
    search_help_text = "Search by name"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Workspace]:
        workspaces = super().get_queryset(request)
        return workspaces.annotate(
            people_count=count_of(Person.objects.all(), "workspace"),
            key_count=count_of(ApiKey.objects.filter(revoked=False), "workspace"),
        )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return staff_member(request).is_superuser

    @admin.display(description="Name", ordering="name")
    def title(self, workspace: Workspace) -> str:
        return cell(workspace.name)

    @admin.display(description="People")
    def people_count(self, workspace: Any) -> int:
        return workspace.people_count

    @admin.display(description="API keys")
    def key_count(self, workspace: Any) -> int:
        return workspace.key_count

    @admin.display(description="Policy")
    def policy_state(self, workspace: Workspace) -> str:
        return "changed" if any(workspace.policy_overrides.values()) else "default"

    @admin.display(ordering="created_at")
    def created(self, workspace: Workspace) -> str:
        return when(workspace.created_at)
