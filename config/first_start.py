"""The admin login and API key that an empty installation begins with."""

import secrets
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from core.services import create_key, ensure_workspace


@dataclass(frozen=True)
class Credentials:
    username: str
    password: str
    workspace: str
    key: str


@transaction.atomic
def create_first_credentials() -> Credentials | None:
    if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username="admin"):
        return None
    password = secrets.token_hex(12)
    admin = User.objects.create_superuser("admin", password=password)
    workspace = ensure_workspace(name="default")
    key = create_key(workspace=workspace, name="first start")
    return Credentials(admin.username, password, workspace.name, key)
