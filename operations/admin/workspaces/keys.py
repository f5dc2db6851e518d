from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from core.errors import Clash
from core.models import ApiKey, Workspace
from core.services import revoke_key
from operations.admin.access import READ_PRIVATE
from operations.admin.pages import attempt, done, log, needs, posted, show
from operations.keys.service import MOST_DAYS, in_days, issue_key


class KeyForm(forms.Form):
    name = forms.CharField(max_length=50, help_text="What it is for, such as the app's name.")
    person = forms.CharField(
        required=False,
        empty_value=None,
        help_text="A person's id, for a key that acts as them alone. Empty: the whole workspace.",
    )
    days = forms.IntegerField(
        label="Expires in … days", required=False, min_value=1, max_value=MOST_DAYS
    )
    read_only = forms.BooleanField(required=False)


@needs("core.add_apikey", READ_PRIVATE)
def new_key(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    """A key reads transcripts, so only someone who may do that can make one."""
    form = KeyForm(posted(request))
    if form.is_valid():
        with attempt(form), transaction.atomic():
            given = dict(form.cleaned_data)
            _check_unused(workspace, given["name"])
            key = issue_key(workspace=workspace, expires_at=in_days(given.pop("days")), **given)
            log(request, Workspace, workspace.pk, f"Created the key {key.partition('.')[0]}.")
            # No redirect: the key would have to wait in a cookie or in the database.
            return show(request, "workspaces/key", "New key", workspace, key=key, limits=given)
    return show(request, "form", "New key", workspace, form=form, button="Create the key")


@needs("core.change_apikey")
def revoke(request: HttpRequest, workspace: Workspace, key: str) -> HttpResponse:
    row = get_object_or_404(ApiKey, workspace=workspace, prefix=key)
    if row.revoked:
        raise Clash("key", "That key was already revoked.")
    if request.method == "POST":
        revoke_key(key=row)
        return done(request, workspace, f"Revoked the key {row.prefix}.")
    note = f"Apps that use the key “{row.name}” will be refused. This cannot be undone."
    return show(request, "form", "Revoke", workspace, note=note, button="Revoke", tone="danger")


def _check_unused(workspace: Workspace, name: str) -> None:
    """Reloading the page that shows a key sends its form again, perhaps at the same moment."""
    Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)
    if workspace.api_keys.filter(revoked=False, name=name).exists():
        raise Clash(
            "name",
            "A key has this name, and cannot be shown again. Revoke it, or choose another name.",
        )
