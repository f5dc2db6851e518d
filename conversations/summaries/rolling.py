from dataclasses import asdict, fields

from django.db import transaction

from conversations.locks import lock_sources
from conversations.models import Message, Session, Summary
from conversations.summaries.digest import Digest
from conversations.summaries.engines import summarise
from conversations.summaries.lanes import SummaryLane, lines_of
from core.policy.summaries import SummariesPolicy

STEP = 100
# A summary holds 500 tokens, so starting one further back would spend much and keep little.
REACH = 2000


def due_count(uncovered: int, *, first: bool, kind: str, policy: SummariesPolicy) -> int:
    """How many of the oldest uncovered messages should go under the summary now."""
    first_at, kept, every = policy.first_at, policy.kept_verbatim, policy.again_every
    if kind == Session.Kind.REFLECTION:
        first_at, kept = policy.reflection_first_at, policy.reflection_kept_verbatim
        every = policy.reflection_again_every
    return max(0, uncovered - kept) if uncovered >= (first_at if first else kept + every) else 0


def roll_forward(lane: SummaryLane) -> None:
    summary = Summary.objects.filter(session=lane.session, audience=lane.audience).first()
    uncovered = lane.messages().filter(pk__gt=summary.last_message_id if summary else 0)
    ids = list(uncovered.order_by("-pk").values_list("pk", flat=True)[:REACH])[::-1]
    policy = lane.session.workspace.policy.summaries
    due = ids[: due_count(len(ids), first=not summary, kind=lane.session.kind, policy=policy)]
    for start in range(0, len(due), STEP):
        messages = list(lane.messages().filter(pk__in=due[start : start + STEP]).order_by("pk"))
        digest = summarise(lane.session.workspace, _digest(summary), lines_of(messages))
        # What spoils a step also asks for this job again.
        if not messages or not (summary := _save(lane, summary, digest, messages)):
            return


def _digest(summary: Summary | None) -> Digest:
    if summary is None:
        return Digest()
    return Digest(**{field.name: getattr(summary, field.name) for field in fields(Digest)})


@transaction.atomic
def _save(
    lane: SummaryLane, previous: Summary | None, digest: Digest, messages: list[Message]
) -> Summary | None:
    """None if a source changed meanwhile, or the summary that this builds on was withdrawn."""
    if not lock_sources(*messages):
        return None
    rows = Summary.objects.filter(session=lane.session, audience=lane.audience)
    current = rows.select_for_update().values_list("pk", "last_message").first()
    if current != (previous and (previous.pk, previous.last_message_id)):
        return None
    summary = Summary(
        pk=previous.pk if previous else None,
        workspace=lane.session.workspace,
        session=lane.session,
        audience=lane.audience,
        message_count=(previous.message_count if previous else 0) + len(messages),
        last_message=messages[-1],
        **asdict(digest),
    )
    summary.save()
    summary.sources.add(*messages)
    return summary
