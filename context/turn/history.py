"""The session so far, as far as the readers may see it."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db.models import prefetch_related_objects

from context.turn.transcript import Transcript
from conversations.audiences import Readers
from conversations.models import Message, Session, Summary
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
class CurrentMessage:
    """The current message: a stored one, or a person's words."""

    message: Message | None
    person: int | None
    text: str
    until: datetime | None = None

    @property
    def place(self) -> Message | None:
        """What the history comes before."""
        return self.message or (Message(pk=0, at=self.until) if self.until else None)

    def repeats(self, last: Message) -> bool:
        """An app may store a message and then send its text, and the prompt must hold it once."""
        return (last.role, last.person_id, last.text) == (Message.Role.USER, self.person, self.text)


def load_history(
    session: Session, readers: Readers, said: CurrentMessage, held: int | None
) -> History:
    size = 2 * readers.workspace.policy.context.recent_turns
    transcript = Transcript(session, readers, before=said.place)
    loaded = transcript.newest(size + LOOK_BACK)
    is_whole, current = len(loaded) < size + LOOK_BACK, said.message
    if current is None and loaded and said.repeats(loaded[0]):
        current = loaded.pop(0)
        transcript = replace(transcript, before=current)
    in_view = size if held is None else held
    # While every message is in view, a summary has nothing to add.
    summary = None if is_whole and len(loaded) <= in_view else summary_for(session, readers)
    under = summary.covered_among(loaded) if summary else set()
    total, asked, summarised = (
        _count_loaded(loaded, under) if is_whole else transcript.count(summary)
    )
    older = [message for message in loaded[size:] if message not in under]
    if held is None and total - summarised > len(loaded) - len(under):
        rest = transcript.rows().exclude(pk__in=[message.pk for message in loaded])
        older += (rest.exclude(summary.covered) if summary else rest)[:MAX_OLDER]
    _attach_people([*loaded[:size], *older, *filter(None, [current])], session)
    beyond = (
        (loaded[in_view:] or transcript.rows()[in_view : in_view + 1]) if total > in_view else []
    )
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


def _count_loaded(messages: list[Message], summarised: set[Message]) -> tuple[int, int, int]:
    asked = sum(message.role == Message.Role.USER for message in messages)
    return len(messages), asked, len(summarised)


def _attach_people(messages: list[Message], session: Session) -> None:
    """The session's people are loaded already, and a join would build one again for each row."""
    known = {person.pk: person for person in session.members}
    for message in messages:
        if message.person_id in known:
            message.person = known[message.person_id]
    strangers = [m for m in messages if m.person_id and m.person_id not in known]
    prefetch_related_objects(strangers, "person")
