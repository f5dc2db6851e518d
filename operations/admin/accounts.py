"""Staff, groups and the log. Whoever edits these can grant themselves anything: superusers only."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission, User
from django.db.models import ManyToManyField, Model
from django.http import HttpRequest
from django_dramatiq.models import Task
from rest_framework_api_key.models import APIKey
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget as Checkboxes

from core.models import Workspace
from operations.admin.access import staff_member

admin.site.unregister([User, Group, Task, APIKey])

PERMISSIONS = {
    "read_private_transcripts": "Read private transcripts, summaries and prompts; export people",
    "change_memo": "Edit, pin, archive and merge memos, and resolve conflicts",
    "delete_memo": "Delete memos",
    "change_person": "Edit profiles",
    "delete_person": "Erase people",
    "change_storedplaybook": "Edit and roll back playbooks",
    "change_job": "Retry jobs",
    "change_workspace": "Change the policy",
    "add_apikey": "Create API keys (with the permission for private transcripts)",
    "change_apikey": "Revoke API keys",
}


class PermissionsField(forms.ModelMultipleChoiceField):
    """Only the permissions that mean something here, in plain words."""

    def __init__(self) -> None:
        ours = Permission.objects.exclude(content_type__app_label="rest_framework_api_key")
        super().__init__(
            ours.filter(codename__in=PERMISSIONS),
            required=False,
            widget=Checkboxes,
            label="Permissions",
        )

    def label_from_instance(self, obj: Any) -> str:
        return PERMISSIONS[obj.codename]


class SuperuserAdmin(ModelAdmin):
    filter_horizontal = ()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and staff_member(request).is_superuser

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.has_module_permission(request)

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission

    def formfield_for_manytomany(
        self, db_field: ManyToManyField, request: HttpRequest, **kwargs: Any
    ) -> forms.Field | None:
        if db_field.related_model is Permission:
            return PermissionsField()
        return db_field.formfield(widget=Checkboxes, help_text="")


class StaffForm(UserChangeForm):
    workspaces = forms.ModelMultipleChoiceField(
        Workspace.objects.order_by("name"),
        required=False,
        widget=Checkboxes,
        help_text="They see these and no others. A superuser sees all.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["workspaces"] = self.instance.workspaces.all()


@admin.register(User)
class StaffAdmin(SuperuserAdmin, auth_admin.UserAdmin):  # type: ignore[misc]
    form = StaffForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]}),
        ("Access", {"fields": ["workspaces", "user_permissions", "groups"]}),
    ]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True  # The admin is all that an account is for.
        super().save_model(request, obj, form, change)
        if change:
            obj.workspaces.set(form.cleaned_data["workspaces"])


@admin.register(Group)
class GroupAdmin(SuperuserAdmin):
    search_fields = ordering = ["name"]
    when_empty = "A group gives the same permissions to several members of staff."


@admin.register(LogEntry)
class LogAdmin(SuperuserAdmin):
    list_display = ["action_time", "user", "object_repr", "get_change_message"]
    list_display_links = None
    list_select_related = ["user"]
    show_full_result_count = False
    when_empty = "What staff change, export and erase is listed here."

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    @admin.display(description="What")
    def get_change_message(self, entry: LogEntry) -> str:
        return entry.get_change_message()
