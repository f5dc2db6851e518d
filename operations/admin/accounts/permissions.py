from typing import Any

from django import forms
from django.contrib.auth.models import Permission
from django.db.models import ManyToManyField, Model
from django.http import HttpRequest
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget as Checkboxes

from operations.admin.access import staff_member

PERMISSIONS = {
    "read_private_transcripts": "Read private transcripts, prompts and health data; export people",
    "change_memo": "Edit, pin, archive and merge memos, and review conflicts and changes",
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
