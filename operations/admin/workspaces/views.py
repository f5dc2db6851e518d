from django import forms
from django.http import HttpRequest, HttpResponse

from core import services
from core.models import Workspace
from operations.admin.forms import ChangesForm
from operations.admin.pages import attempt, done, posted, show, superusers_only
from operations.admin.workspaces.policy import overrides_of


class WorkspaceForm(forms.ModelForm):
    class Meta:
        model = Workspace
        fields = ["name"]


class RenameForm(ChangesForm):
    name = forms.CharField(
        max_length=100, help_text="Its keys keep working. Commands need the new name."
    )


def detail(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    return show(
        request,
        "workspaces/detail",
        workspace.name,
        Workspace,
        workspace=workspace,
        keys=workspace.api_keys.select_related("person").order_by("revoked", "-created"),
        overrides=overrides_of(workspace).items(),
        staff=workspace.staff.order_by("username"),
    )


@superusers_only
def add(request: HttpRequest) -> HttpResponse:
    form = WorkspaceForm(posted(request))
    if form.is_valid():
        with attempt(form):
            workspace = services.ensure_workspace(name=form.cleaned_data["name"])
            return done(request, workspace, f"Created the workspace “{workspace.name}”.")
    return show(request, "form", "New", Workspace, form=form, button="Create")


@superusers_only
def rename(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    form, old = RenameForm(posted(request), initial={"name": workspace.name}), workspace.name
    if form.is_valid():
        if not form.has_changed():
            return done(request, workspace, "")
        with attempt(form):
            services.rename_workspace(workspace=workspace, name=form.cleaned_data["name"])
            return done(request, workspace, f"Renamed “{old}” to “{workspace.name}”.")
    return show(request, "form", "Rename", workspace, form=form, button="Rename")
