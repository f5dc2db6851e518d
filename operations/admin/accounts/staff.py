from typing import Any

from axes.utils import reset
from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget as Checkboxes

from core.models import Workspace
from operations.admin.accounts.log import describe_changes
from operations.admin.accounts.logins import end_sessions, is_locked_out
from operations.admin.accounts.permissions import SuperuserAdmin
from operations.admin.forms import ChangesMixin
from operations.templatetags.cells import tag


class StaffForm(ChangesMixin, UserChangeForm):
    workspaces = forms.ModelMultipleChoiceField(
        Workspace.objects.order_by("name"),
        required=False,
        widget=Checkboxes,
        help_text="They see these and no others. A superuser sees all.",
    )

    def adjust_fields(self) -> None:
        self.initial["workspaces"] = list(self.instance.workspaces.all())
        self.fields["is_active"].help_text = (
            "Untick it to end their access and log them out. "
            "Only an account that has done nothing can be deleted, since the log names the rest."
        )

    def clean(self) -> dict[str, Any]:
        changes = super().clean()
        if False in (changes.get("is_active"), changes.get("is_superuser")):
            # Locked, or the last two could each demote the other at once.
            able = User.objects.filter(is_active=True, is_superuser=True, is_staff=True)
            if list(able.select_for_update().order_by("pk")) == [self.instance]:
                raise forms.ValidationError("This is the last superuser. Make another one first.")
        return changes


class PasswordForm(AdminPasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.pop("usable_password", None)  # A password is the only way in.


class GroupForm(ChangesMixin, forms.ModelForm):
    pass


class AuditedAdmin(SuperuserAdmin):
    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        if not isinstance(form, ChangesMixin):
            return super().construct_change_message(request, form, formsets, add)
        return " ".join(describe_changes(form)) or "Saved with no change."


class StaffAdmin(AuditedAdmin, auth_admin.UserAdmin):  # type: ignore[misc]
    form = StaffForm
    add_form = UserCreationForm
    change_password_form = PasswordForm
    actions = ["let_in"]
    list_display = ["username", "email", "login", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]}),
        ("Access", {"fields": ["workspaces", "user_permissions", "groups"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).annotate(locked_out=is_locked_out())

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Deleting someone would delete their part of the log. So it is one at a time, too."""
        deletable = obj and obj != request.user and not obj.logentry_set.exists()
        return bool(deletable) and self.has_module_permission(request)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True  # The admin is all that an account is for.
        super().save_model(request, obj, form, change)
        if "workspaces" in form.cleaned_data:
            obj.workspaces.set(form.cleaned_data["workspaces"])
        if "is_active" in form.cleaned_data:
            end_sessions(obj)

    def login(self, user: Any) -> str:
        if not user.is_active:
            return tag("inactive")
        return tag("locked out", "bad") if user.locked_out else tag("active")

    @admin.action(description="Lift the lockout", permissions=["change"])
    def let_in(self, request: HttpRequest, users: QuerySet) -> None:
        locked = [user for user in users if user.locked_out]
        for user in locked:
            reset(username=user.username)
            self.log_change(request, user, "Lifted the lockout.")
            messages.success(request, f"{user.username} may log in again.")
        if not locked:
            messages.info(request, "None of them is locked out.")


class GroupAdmin(AuditedAdmin):
    form = GroupForm
    search_fields = ordering = ["name"]
    when_empty = "A group gives the same permissions to several members of staff."
