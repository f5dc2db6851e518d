"""A message together with the turns that it is read after."""

from dataclasses import dataclass
from itertools import takewhile

from django.db.models import Q, QuerySet

from conversations.audiences import ANY_READERS
from conversations.models import Message
from core.prepared import Param, prepared
from memory.capture import EarlierTurn, Statement, Utterance

MAX_TURNS = 4


@dataclass(frozen=True)
class Exchange:
    message: Message
    earlier: tuple[Message, ...]
    """Oldest first."""

    @property
    def previous(self) -> Message | None:
        return self.earlier[-1] if self.earlier else None

    @property
    def utterance(self) -> Utterance:
        message = self.message
        assert message.person
        return Utterance(
            text=message.text,
            at=message.at.astimezone(message.person.zone),
            speaker=message.person.name,
            session_kind=message.session.kind if message.session else "chat",
            earlier=tuple(map(self._turn, self.earlier)),
            reactions=sum(message.reactions.values()),
        )

    def leaned_on(self, statement: Statement) -> tuple[Message, ...]:
        """The earlier messages whose words are in the statement, and which take it when they go."""
        return tuple(self.earlier[index] for index in sorted(statement.uses_turns))

    def _turn(self, turn: Message) -> EarlierTurn:
        is_other = turn.role == Message.Role.USER and turn.person_id != self.message.person_id
        speaker = (turn.person and turn.person.name) or "someone else"
        return EarlierTurn(turn.role, turn.text, speaker if is_other else "")


def exchange_of(message: Message) -> Exchange:
    """It has only turns that the message's whole audience may see, since a memo may reuse them."""
    if not message.session_id:
        return Exchange(message, ())
    latest = _turns_before().all(
        workspace=message.workspace_id,
        people=message.audience.people,
        session=message.session_id,
        at=message.at,
        pk=message.pk,
    )
    readable = list(takewhile(lambda turn: _may_be_read(turn, message), latest))
    return Exchange(message, tuple(reversed(readable)))


@prepared
def _turns_before() -> QuerySet[Message]:
    turns = Message.objects.visible_to(ANY_READERS).filter(
        Q(at__lt=Param("at")) | Q(pk__lt=Param("pk")),
        at__lte=Param("at"),
        session=Param("session"),
        role__in=(Message.Role.USER, Message.Role.ASSISTANT),
    )
    return turns.select_related("person").order_by("-at", "-pk")[:MAX_TURNS]


def _may_be_read(turn: Message, message: Message) -> bool:
    # A yes to a question that was put to someone else says nothing about the speaker.
    is_for_speaker = turn.role == Message.Role.USER or turn.person_id in (None, message.person_id)
    return is_for_speaker and not turn.withheld
