from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404

from core import services
from core.models import ApiKey, Workspace
from operations.admin.access import READ_PRIVATE, staff_member
from operations.admin.pages import attempt, done, log, needs, posted, show
from operations.admin.workspaces.policy import PolicyForm, flattened


class WorkspaceForm(forms.ModelForm):
    class Meta:
        model = Workspace
        fields = ["name"]


class KeyForm(forms.Form):
    name = forms.CharField(max_length=50, help_text="What it is for, such as the app's name.")

    def __init__(self, data: QueryDict | None, workspace: Workspace) -> None:
        super().__init__(data)
        self.live_keys = workspace.api_keys.filter(revoked=False)

    def clean_name(self) -> str:
        # Reloading the page that shows a key sends this form again.
        if self.live_keys.filter(name=self.cleaned_data["name"]).exists():
            raise forms.ValidationError(
                "A key has this name, and cannot be shown again. Revoke it, or choose another name."
            )
        return self.cleaned_data["name"]


def detail(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    return show(
        request,
        "workspaces/detail",
        workspace.name,
        Workspace,
        workspace=workspace,
        keys=workspace.api_keys.order_by("revoked", "-created"),
        overrides=flattened(workspace.policy_overrides).items(),
        staff=workspace.staff.order_by("username"),
    )


def add(request: HttpRequest) -> HttpResponse:
    if not staff_member(request).is_superuser:
        raise PermissionDenied
    form = WorkspaceForm(posted(request))
    if form.is_valid():
        with attempt(form):
            workspace = services.ensure_workspace(name=form.cleaned_data["name"])
            return done(request, workspace, "Created the workspace.")
    return show(request, "form", "New", Workspace, form=form, button="Create")


@needs("core.change_workspace")
def policy(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    form = PolicyForm(posted(request), workspace.policy_overrides)
    if form.is_valid():
        with attempt(form):
            services.set_policy(workspace=workspace, overrides=form.overrides)
            return done(request, workspace, "Saved the policy.")
    return show(request, "workspaces/policy", "Policy", workspace, form=form)


@needs("core.add_apikey", READ_PRIVATE)
def new_key(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    """A key reads every transcript, so only someone who may do that can make one."""
    form = KeyForm(posted(request), workspace)
    if form.is_valid():
        with attempt(form):
            key = services.create_key(workspace=workspace, name=form.cleaned_data["name"])
            log(request, Workspace, workspace.pk, f"Created the key {key.partition('.')[0]}.")
            # No redirect: the key would have to wait in a cookie or in the database.
            return show(request, "workspaces/key", "New key", workspace, key=key)
    return show(request, "form", "New key", workspace, form=form, button="Create the key")


@needs("core.change_apikey")
def revoke(request: HttpRequest, workspace: Workspace, key: str) -> HttpResponse:
    row = get_object_or_404(ApiKey, workspace=workspace, prefix=key)
    if request.method == "POST":
        services.revoke_key(key=row)
        return done(request, workspace, f"Revoked the key {row.prefix}.")
    note = f"Apps that use the key “{row.name}” will be refused. This cannot be undone."
    return show(request, "form", "Revoke", workspace, note=note, button="Revoke", tone="danger")
