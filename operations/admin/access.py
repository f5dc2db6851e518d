"""What a member of staff may see. A grant opens a workspace; permissions allow changes in it."""

from typing import TypeVar

from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from conversations.audiences import Readers
from conversations.models import Audience, Message
from core.models import Workspace

READ_PRIVATE = "conversations.read_private_transcripts"

Row = TypeVar("Row", bound=Model)


def staff_member(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def operator(request: HttpRequest) -> str:
    return request.user.get_username()


def workspaces_of(request: HttpRequest) -> QuerySet[Workspace]:
    user = staff_member(request)
    workspaces = Workspace.objects.all() if user.is_superuser else user.workspaces.all()
    return workspaces.order_by("name")


def granted(request: HttpRequest, rows: QuerySet[Row], path: str = "workspace") -> QuerySet[Row]:
    if staff_member(request).is_superuser:
        return rows.exclude(**{f"{path}__in": Workspace.deleted.values("pk")})
    # Plain numbers let the planner see how large these workspaces are.
    keys = list(workspaces_of(request).values_list("pk", flat=True))
    return rows.filter(**{f"{path}__in": keys})


def may_read_private(request: HttpRequest) -> bool:
    return staff_member(request).has_perm(READ_PRIVATE)


def may_read(request: HttpRequest, audience: Audience | Readers) -> bool:
    """Words are private unless the whole workspace may see them."""
    return audience.people is None or may_read_private(request)


def words_of(request: HttpRequest, message: Message) -> str | None:
    return message.text if may_read(request, message.audience) else None
