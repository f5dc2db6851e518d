"""A form with a field for every number in the policy, whichever section declares it."""

from itertools import groupby
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from pydantic.fields import FieldInfo

from core.models import Workspace
from core.policy.overrides import declared, flattened, limits_of, within_range
from core.services import InvalidPolicy, change_policy
from operations.admin.forms import ChangesForm
from operations.admin.pages import done, needs, posted, show


class PolicyForm(ChangesForm):
    def adjust_fields(self) -> None:
        self.fields.update({path: _field(path, field) for path, field in declared()})

    @property
    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        grouped = groupby(self, key=lambda field: field.name.partition(".")[0])
        return [(section, list(fields)) for section, fields in grouped]


def overrides_of(workspace: Workspace) -> dict[str, Any]:
    return flattened(within_range(workspace.policy_overrides))


@needs("core.change_workspace")
def policy(request: HttpRequest, workspace: Workspace) -> HttpResponse:
    form = PolicyForm(posted(request), initial=overrides_of(workspace))
    if form.is_valid():
        try:
            change_policy(workspace=workspace, changes=form.cleaned_data)
        except InvalidPolicy as invalid:
            for path, why in invalid.problems.items():
                form.add_error(path, why)
        else:
            return done(request, workspace, _outcome(form))
    return show(request, "workspaces/policy", "Policy", workspace, form=form)


def _outcome(form: PolicyForm) -> str:
    changes = [
        f"{path} from {form.initial.get(path, 'the default')} to "
        f"{'the default' if value is None else value}"
        for path, value in form.cleaned_data.items()
    ]
    return f"Changed {'; '.join(changes)}." if changes else ""


def _field(path: str, setting: FieldInfo) -> forms.Field:
    label = path.partition(".")[2].replace("_", " ").replace(".", ": ").capitalize()
    if setting.annotation is bool:
        usual = "yes" if setting.default else "no"
        switch = forms.NullBooleanField(label=label, help_text=setting.description or "")
        switch.widget.choices = [("unknown", f"Default ({usual})"), *switch.widget.choices[1:]]
        return switch
    least, most = limits_of(setting)
    field = (forms.IntegerField if setting.annotation is int else forms.FloatField)(
        label=label,
        required=False,
        min_value=least,
        max_value=most,
        help_text=f"{setting.description} From {least:,} to {most:,}.",
    )
    field.widget.attrs["placeholder"] = str(setting.default)
    return field
