from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from operations.admin.base import ScopedAdmin
from operations.admin.filters import WorkspaceFilter
from operations.admin.playbooks import changes, views
from operations.templatetags.cells import cell, when
from playbooks.models import StoredPlaybook


@admin.register(StoredPlaybook)
class PlaybookAdmin(ScopedAdmin):
    workspace_path = "person__workspace"
    pages = {
        "<int:pk>/change/": views.detail,
        "<int:pk>/<int:number>/version/": views.version,
        "<int:pk>/<int:number>/rollback/": changes.rollback,
        "<int:pk>/<slug:id>/edit/": changes.edit,
        "<int:pk>/<slug:id>/remove/": changes.remove,
    }
    when_empty = "No playbooks yet. They are learned from feedback, or written on a person's page."
    list_display = ["owner", "bullet_count", "version", "last_run", "workspace"]
    list_filter = [WorkspaceFilter]
    ordering = ["-version"]
    search_fields = ["person__display_name", "person__external_id"]
    search_help_text = "Search by name or id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[StoredPlaybook]:
        return super().get_queryset(request).select_related("person__workspace")

    @admin.display(description="Person")
    def owner(self, playbook: StoredPlaybook) -> str:
        return cell(playbook.person.name)

    @admin.display(description="Bullets")
    def bullet_count(self, playbook: StoredPlaybook) -> int:
        return len(playbook.bullet_data)

    @admin.display(description="Last nightly run", ordering="night_ran_at")
    def last_run(self, playbook: StoredPlaybook) -> str:
        return when(playbook.night_ran_at)

    def workspace(self, playbook: StoredPlaybook) -> str:
        return playbook.person.workspace.name
