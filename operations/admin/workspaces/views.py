from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core import services
from core.models import Workspace
from operations.admin.forms import ChangesForm
from operations.admin.pages import attempt, done, log, posted, show, superusers_only
from operations.admin.workspaces.policy import overrides_of
from operations.templatetags.links import list_url
from operations.workspace_deletion import delete_workspace


class WorkspaceForm(forms.ModelForm):
    class Meta:
        model = Workspace
        fields = ["name"]


class RenameForm(ChangesForm):
    name = forms.CharField(
        max_length=100, help_text="Its keys keep working. Commands need the new name."
    )


class DeleteForm(forms.Form):
    name = forms.CharField(label="Type its name to confirm")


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


@superusers_only
def delete(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    form = DeleteForm(posted(request))
    if form.is_valid() and form.cleaned_data["name"] != workspace.name:
        form.add_error("name", "That is not this workspace's name.")
    if not form.is_valid():
        return show(
            request, "workspaces/delete", "Delete", workspace, workspace=workspace, form=form
        )
    delete_workspace(workspace=workspace)
    what = f"Deleted the workspace “{workspace.name}”."
    log(request, Workspace, workspace.pk, what)
    messages.success(request, f"{what} Its data is being removed in the background.")
    return redirect(list_url(Workspace))
