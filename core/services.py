from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError, transaction

from core import signals
from core.errors import Clash, Invalid, NotFound
from core.models import ApiKey, Workspace
from core.policy.overrides import Overrides, changed, problems, within_range


class InvalidPolicy(Invalid):
    def __init__(self, problems: Mapping[str, str]) -> None:
        super().__init__(None, "; ".join(f"{path}: {why}" for path, why in problems.items()))
        self.problems = problems


def get_workspace(name: str) -> Workspace:
    try:
        return Workspace.objects.get(name=name)
    except Workspace.DoesNotExist:
        raise NotFound("workspace", f"There is no workspace named {name!r}.") from None


def ensure_workspace(*, name: str) -> Workspace:
    _check_name(name)
    return Workspace.objects.get_or_create(name=name)[0]


def rename_workspace(*, workspace: Workspace, name: str) -> None:
    _check_name(name)
    try:
        with transaction.atomic():
            Workspace.objects.filter(pk=workspace.pk).update(name=name)
    except IntegrityError:
        raise Clash("name", "Another workspace has this name.") from None
    workspace.name = name


def create_key(*, workspace: Workspace, name: str = "default", **limits: Any) -> str:
    """Only a hash is kept, so this is the one time that the key can be shown."""
    if not name.strip() or len(name) > 50:
        raise Invalid("name", "A name has 1 to 50 characters.")
    return ApiKey.objects.create_key(workspace=workspace, name=name, **limits)[1]


def revoke_key(*, key: ApiKey) -> None:
    key.revoked = True
    key.save(update_fields=["revoked"])


@transaction.atomic
def set_policy(*, workspace: Workspace, overrides: Overrides) -> None:
    if wrong := problems(overrides):
        raise InvalidPolicy(wrong)
    before, workspace.policy_overrides = workspace.policy, overrides
    workspace.save(update_fields=["policy_overrides"])
    signals.policy_changed.send(Workspace, workspace=workspace, before=before)


@transaction.atomic
def change_policy(*, workspace: Workspace, changes: Mapping[str, Any]) -> None:
    """Sets these paths, or with None resets them. The rest stays, whoever set it meanwhile."""
    latest = Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)
    workspace.policy_overrides = latest.policy_overrides
    overrides = changed(within_range(latest.policy_overrides), changes)
    set_policy(workspace=workspace, overrides=overrides)


def _check_name(name: str) -> None:
    if not name.strip() or len(name) > 100 or not name.isprintable():
        raise Invalid("workspace", "A name has 1 to 100 printable characters.")
