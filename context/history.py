"""The session so far, as far as the readers may see it."""

from dataclasses import dataclass, field

from django.db.models import Count, Q

from conversations.audiences import Readers
from conversations.models import Message, Session, Summary
from conversations.models.messages import MessageQuerySet
from conversations.summaries import summary_for

# Summaries keep the backlog far below this; it bounds a turn while they are behind.
MAX_OLDER = 200


@dataclass(frozen=True)
class History:
    """Messages are newest first. `older` come before `recent`, and no summary covers them."""

    recent: list[Message] = field(default_factory=list)
    older: list[Message] = field(default_factory=list)
    summary: Summary | None = None
    # The newest message that is not among the last turns, and so is worth recalling.
    recall_up_to: Message | None = None
    total: int = 0
    summarised: int = 0
    also_summarised: frozenset[Message] = frozenset()
    turn: int = 1


def read_history(
    session: Session, readers: Readers, *, before: Message | None, held: int | None
) -> History:
    messages = _messages(session, readers, before)
    summary = summary_for(session, readers)
    covered = summary.covered if summary else Q(pk__in=[])
    counts = messages.aggregate(
        total=Count("pk"),
        asked=Count("pk", filter=Q(role=Message.Role.USER, session=session)),
        summarised=Count("pk", filter=covered),
    )
    newest = messages.select_related("person").order_by("-at", "-pk")
    size = 2 * readers.workspace.policy.context.recent_turns
    recent = list(newest.annotate(summarised=covered)[:size])
    in_view = size if held is None else held
    has_older = counts["total"] > in_view
    earlier = newest.exclude(covered).exclude(pk__in=[message.pk for message in recent])
    return History(
        recent=recent,
        older=list(earlier[:MAX_OLDER]) if has_older and held is None else [],
        summary=summary if has_older or held is None else None,
        recall_up_to=newest[in_view:].first() if has_older else None,
        total=counts["total"],
        summarised=counts["summarised"],
        also_summarised=frozenset(message for message in recent if message.summarised),
        turn=1 + max(counts["asked"], counts["total"] // 2),
    )


def already_stored(session: Session, readers: Readers, person: int, text: str) -> Message | None:
    """An app may store a message and then send its text, and the prompt must hold it once."""
    last = _messages(session, readers, None).order_by("at", "pk").last()
    same = last and (last.role, last.person_id, last.text) == (Message.Role.USER, person, text)
    return last if same else None


def _messages(session: Session, readers: Readers, before: Message | None) -> MessageQuerySet:
    visible = Message.objects.recallable_by(readers)
    own = visible.before(before) if before else visible.filter(session=session)
    if session.branched_from_id is None:
        return own
    return own | visible.filter(pk=session.branched_from_id)
