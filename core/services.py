from typing import Any

from django.db import transaction
from pydantic import ValidationError

from core.errors import Invalid, NotFound
from core.models import ApiKey, Workspace
from core.policy import Policy


def get_workspace(name: str) -> Workspace:
    try:
        return Workspace.objects.get(name=name)
    except Workspace.DoesNotExist:
        raise NotFound("workspace", f"There is no workspace named {name!r}.") from None


def ensure_workspace(*, name: str) -> Workspace:
    if not name.strip() or len(name) > 100 or not name.isprintable():
        raise Invalid("workspace", "A name has 1 to 100 printable characters.")
    return Workspace.objects.get_or_create(name=name)[0]


def create_key(*, workspace: Workspace, name: str = "default", **limits: Any) -> str:
    """Only a hash is kept, so this is the one time that the key can be shown."""
    if not name.strip() or len(name) > 50:
        raise Invalid("name", "A name has 1 to 50 characters.")
    return ApiKey.objects.create_key(workspace=workspace, name=name, **limits)[1]


def revoke_key(*, key: ApiKey) -> None:
    key.revoked = True
    key.save(update_fields=["revoked"])


@transaction.atomic
def set_policy(*, workspace: Workspace, overrides: dict[str, Any]) -> None:
    try:
        Policy.model_validate(overrides)
    except ValidationError as error:
        first = error.errors()[0]
        raise Invalid(".".join(map(str, first["loc"])) or "policy", first["msg"]) from None
    workspace.policy_overrides = overrides
    workspace.save(update_fields=["policy_overrides"])
