from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.db import transaction

from conversations.models import Message
from core.jobs import Priority, Queue, job, periodic
from core.models import Job, Workspace
from memory import standing
from memory.decay import decay_workspace
from memory.ingest import capture_message, link_message, uncaptured, uncompared
from memory.locks import lock_memos
from memory.loops import passing
from memory.models import Memo
from memory.recapture.run import recapture
from memory.search import jobs  # noqa: F401


@job(batch=8)
def capture_messages(ids: list[int]) -> None:
    troubled = Job.objects.filter(kind=capture_messages.name, attempts__gt=0).exclude(error="")
    for message in uncaptured().filter(pk__in=ids).order_by("at", "pk"):
        capture_message(message, troubled=troubled.values_list("target", flat=True))


@job(batch=8)
def link_messages(ids: list[int]) -> None:
    for message in uncompared().filter(pk__in=ids).order_by("at", "pk"):
        link_message(message)


@job(order=4)
def recapture_messages(ids: list[int]) -> None:
    for pk, workspace in Message.objects.filter(pk__in=ids).values_list("pk", "workspace"):
        recapture(pk, capture=partial(capture_messages.enqueue, workspace))


@job(batch=16, order=6)
def link_echoes(ids: list[int]) -> None:
    for pk in ids:
        with transaction.atomic():
            for memo in lock_memos(Memo.objects.filter(pk=pk)):
                standing.link_echoes(memo)


@job(queue=Queue.MAINTENANCE, order=9)
def decay_memos(ids: list[int]) -> None:
    for workspace in Workspace.objects.filter(pk__in=ids):
        decay_workspace(workspace=workspace)


@periodic(every=timedelta(hours=6))
def queue_decay() -> None:
    for pk in Workspace.objects.filter(memos__isnull=False).distinct().values_list("pk", flat=True):
        decay_memos.enqueue(pk, [pk], priority=Priority.BULK)


@job(batch=16, order=8)
def end_memos(ids: list[int]) -> None:
    for pk in ids:
        passing.end_if_over(memo_id=pk)


@periodic(every=timedelta(minutes=1))
def queue_expired() -> None:
    _queue_ending(passing.expired(Memo.objects.all()).only("workspace"))


@periodic(every=timedelta(minutes=10))
def queue_passed() -> None:
    _queue_ending(passing.passed(Memo.objects.all()))


def _queue_ending(memos: Iterable[Memo]) -> None:
    by_workspace = defaultdict(list)
    for memo in memos:
        by_workspace[memo.workspace_id].append(memo.pk)
    for workspace, ids in by_workspace.items():
        end_memos.enqueue(workspace, ids, priority=Priority.BULK)
