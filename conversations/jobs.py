from collections.abc import Iterable, Iterator
from datetime import timedelta

from conversations.models import Session
from conversations.summaries.lanes import SummaryLane, lanes_of
from conversations.summaries.rolling import roll_forward
from conversations.summaries.themes import refresh_themes
from core import llm
from core.jobs import Priority, Queue, job
from core.models import Workspace


@job(queue=Queue.SUMMARIES, batch=4, order=7)
def summarise_sessions(ids: list[int]) -> None:
    """Local themes are cheap, so they are ready even if the next session starts at once."""
    for lane in _lanes(ids):
        refresh_themes(lane, use_llm=False)
        roll_forward(lane)


@job(queue=Queue.SUMMARIES, order=8)
def theme_quiet_sessions(ids: list[int]) -> None:
    for lane in _lanes(ids):
        refresh_themes(lane, use_llm=True)


def queue_summaries(workspace: Workspace, sessions: Iterable[int | None], priority: int) -> None:
    ids = [pk for pk in sessions if pk]
    summarise_sessions.enqueue(workspace.pk, ids, priority=priority)
    if llm.enabled():
        # Each new message moves the time on, so this runs once the session has gone quiet.
        quiet = timedelta(minutes=workspace.policy.summaries.quiet_minutes)
        theme_quiet_sessions.enqueue(workspace.pk, ids, priority=Priority.BULK, delay=quiet)


def _lanes(session_ids: list[int]) -> Iterator[SummaryLane]:
    for session in Session.objects.filter(pk__in=session_ids).select_related("workspace"):
        yield from lanes_of(session)
