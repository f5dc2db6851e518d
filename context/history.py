"""The session so far, as far as the readers may see it."""

from dataclasses import dataclass, field

from django.db.models import Count, Q, prefetch_related_objects

from conversations.audiences import Readers
from conversations.models import Message, Session, Summary
from conversations.models.messages import MessageQuerySet
from conversations.summaries import summary_for

# Beyond the last turns, this many messages hold all that a summary has yet to cover.
LOOK_BACK = 20
# This bounds a turn while summaries are behind.
MAX_OLDER = 200


@dataclass(frozen=True)
class History:
    """Messages are newest first. `older` come before `recent`, and no summary covers them."""

    current: Message | None = None
    recent: list[Message] = field(default_factory=list)
    older: list[Message] = field(default_factory=list)
    summary: Summary | None = None
    # The newest message that is not among the last turns, and so is worth recalling.
    recall_up_to: Message | None = None
    total: int = 0
    summarised: int = 0
    also_summarised: frozenset[Message] = frozenset()
    turn: int = 1


@dataclass(frozen=True)
class Said:
    """The current message: a stored one, or a person's words."""

    message: Message | None
    person: int | None
    text: str

    def repeats(self, last: Message) -> bool:
        """An app may store a message and then send its text, and the prompt must hold it once."""
        return (last.role, last.person_id, last.text) == (Message.Role.USER, self.person, self.text)


def read_history(session: Session, readers: Readers, said: Said, held: int | None) -> History:
    messages = _messages(session, readers, said.message)
    newest = messages.order_by("-at", "-pk")
    size = 2 * readers.workspace.policy.context.recent_turns
    loaded = list(newest[: size + LOOK_BACK])
    is_whole, current = len(loaded) < size + LOOK_BACK, said.message
    if current is None and loaded and said.repeats(loaded[0]):
        current = loaded.pop(0)
        messages, newest = messages.exclude(pk=current.pk), newest.exclude(pk=current.pk)
    in_view = size if held is None else held
    # While every message is in view, a summary has nothing to add.
    summary = None if is_whole and len(loaded) <= in_view else summary_for(session, readers)
    covered = summary.covered if summary else Q(pk__in=[])
    under = summary.covered_among(loaded) if summary else set()
    total, asked, summarised = (
        _count_loaded(loaded, under) if is_whole else _count(messages, covered)
    )
    older = [message for message in loaded[size:] if message not in under]
    if held is None and total - summarised > len(loaded) - len(under):
        older += newest.exclude(covered).exclude(pk__in=[m.pk for m in loaded])[:MAX_OLDER]
    _attach_people([*loaded[:size], *older, *filter(None, [current])], session)
    beyond = (loaded[in_view:] or newest[in_view : in_view + 1]) if total > in_view else []
    return History(
        current=current,
        recent=loaded[:size],
        older=older if held is None else [],
        summary=summary if beyond or held is None else None,
        recall_up_to=next(iter(beyond), None),
        total=total,
        summarised=summarised,
        also_summarised=frozenset(under.intersection(loaded[:size])),
        turn=1 + max(asked, total // 2),
    )


def _messages(session: Session, readers: Readers, before: Message | None) -> MessageQuerySet:
    visible = Message.objects.recallable_by(readers)
    own = visible.before(before) if before else visible.filter(session=session)
    if session.branched_from_id is None:
        return own
    return own | visible.filter(pk=session.branched_from_id)


def _count(messages: MessageQuerySet, covered: Q) -> tuple[int, int, int]:
    """All of them, the users', and the summarised."""
    counts = messages.aggregate(
        total=Count("pk"),
        asked=Count("pk", filter=Q(role=Message.Role.USER)),
        summarised=Count("pk", filter=covered),
    )
    return counts["total"], counts["asked"], counts["summarised"]


def _count_loaded(messages: list[Message], summarised: set[Message]) -> tuple[int, int, int]:
    asked = sum(message.role == Message.Role.USER for message in messages)
    return len(messages), asked, len(summarised)


def _attach_people(messages: list[Message], session: Session) -> None:
    """The session's people are loaded already, and a join would build one again for each row."""
    known = {person.pk: person for person in session.people.all()}
    for message in messages:
        if message.person_id in known:
            message.person = known[message.person_id]
    strangers = [m for m in messages if m.person_id and m.person_id not in known]
    prefetch_related_objects(strangers, "person")
