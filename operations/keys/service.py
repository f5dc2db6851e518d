from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from conversations.services import ensure_people
from core.api.fields import is_id
from core.errors import Invalid
from core.models import Workspace
from core.services import create_key

MOST_DAYS = 36_500


@transaction.atomic
def issue_key(
    *,
    workspace: Workspace,
    name: str = "default",
    person: str | None = None,
    read_only: bool = False,
    expires_at: datetime | None = None,
) -> str:
    """A person is created if they are new, and erasing them deletes their keys."""
    if person is not None and not is_id(person):
        raise Invalid("person", "An id has 1 to 255 characters, with no slash.")
    if expires_at and expires_at <= timezone.now():
        raise Invalid("expires_at", "It must be in the future.")
    row = ensure_people(workspace=workspace, ids=[person])[person] if person else None
    return create_key(
        workspace=workspace, name=name, person=row, read_only=read_only, expiry_date=expires_at
    )


def in_days(days: float | None) -> datetime | None:
    if days is None:
        return None
    if not 0 < days <= MOST_DAYS:
        raise Invalid("expires_in", f"Expected a number of days, over 0 and up to {MOST_DAYS}.")
    return timezone.now() + timedelta(days=days)
