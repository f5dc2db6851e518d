"""Delete a workspace. It is closed and hidden at once, and a job empties it a batch at a time."""

import uuid

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from conversations.models import (
    Audience,
    Message,
    MessageTombstone,
    Person,
    Session,
    SessionThemes,
    Summary,
)
from core.jobs import Priority, Queue, job
from core.models import Workspace
from memory.models import Memo, MemoReceipt
from playbooks.models import Trace

BATCH = 200
#: Each goes before what it points to, so that no batch takes many other rows with it.
LARGE_TABLES: tuple[type[Model], ...] = (
    Trace,
    MemoReceipt,
    Memo,
    Summary,
    SessionThemes,
    Message,
    MessageTombstone,
    Session,
    Person,
    Audience,
)


@transaction.atomic
def delete_workspace(*, workspace: Workspace) -> None:
    """When this returns its keys are gone, nobody can open it, and its name is free."""
    closed = Workspace.objects.filter(pk=workspace.pk).update(
        deleted_at=timezone.now(), name=f"deleted-{uuid.uuid4().hex}"
    )
    if closed:
        workspace.api_keys.all().delete()
        workspace.staff.clear()
        workspace.jobs.all().delete()
        empty_workspaces.enqueue(workspace.pk, [workspace.pk], priority=Priority.BULK)


@job(queue=Queue.MAINTENANCE)
def empty_workspaces(ids: list[int]) -> None:
    for workspace in Workspace.deleted.filter(pk__in=ids):
        if _delete_a_batch(workspace):
            empty_workspaces.enqueue(workspace.pk, [workspace.pk], priority=Priority.BULK)
        else:
            workspace.delete()


def _delete_a_batch(workspace: Workspace) -> bool:
    for model in LARGE_TABLES:
        rows = model._default_manager.filter(workspace=workspace)
        if keys := list(rows.values_list("pk", flat=True)[:BATCH]):
            model._default_manager.filter(pk__in=keys).delete()
            return True
    return False
