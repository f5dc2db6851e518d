"""One turn's setting: who speaks, who will read, what was said, and how they feel."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from django.db.models import Q
from django.utils import timezone

from context.emotions import EmotionalState
from context.history import History, already_stored, read_history
from context.intent import Signs
from context.lanes import felt_lately, find_lane
from context.models import Lane
from context.request import ContextRequest
from context.stages import STAGES, Stage
from context.wishes import Wishes, wishes_of
from conversations.audiences import Readers, readers_for
from conversations.models import Message, Person, Session
from conversations.selectors import get_message
from core.errors import Invalid, NotFound
from core.models import Workspace
from core.policy.context import ContextPolicy


@dataclass(frozen=True)
class Turn:
    request: ContextRequest
    readers: Readers
    speaker: Person | None
    wishes: Wishes
    session: Session | None
    message: Message | None
    history: History
    lane: Lane | None
    now: datetime

    @property
    def workspace(self) -> Workspace:
        return self.readers.workspace

    @property
    def policy(self) -> ContextPolicy:
        return self.workspace.policy.context

    @property
    def alone(self) -> Person | None:
        """The speaker, if nobody else will read the reply. All that is private hangs on this."""
        return self.speaker if self.readers.are_only(self.speaker) else None

    @property
    def at(self) -> datetime:
        return self.now.astimezone(self.alone.zone if self.alone else UTC)

    @property
    def text(self) -> str:
        return self.message.text if self.message else self.request.text

    @property
    def stage_number(self) -> int | None:
        return self.session.stage if self.session else None

    @property
    def stage(self) -> Stage:
        return STAGES[self.stage_number]

    @property
    def focus(self) -> list[Message]:
        """The focus window, oldest first."""
        return self.history.recent[: 2 * self.stage.focus_turns][::-1]

    @property
    def max_memos(self) -> int:
        asked = self.request.max_memos
        return self.policy.max_memos if asked is None else asked

    @property
    def mode(self) -> str:
        if self.request.mode is not None:
            return self.request.mode
        return self.lane.mode if self.lane else ""

    @cached_property
    def emotion(self) -> EmotionalState | None:
        own = [m for m in self.focus if m.role == Message.Role.USER and m.person == self.speaker]
        return felt_lately(
            now=self.request.emotion or (self.message.emotion if self.message else None),
            own_messages=own,
            lane=self.lane,
            since_turn=self.history.turn - self.stage.focus_turns,
            at=self.now,
            lasts=timedelta(hours=self.policy.emotion_lasts_hours),
        )

    @property
    def is_sad(self) -> bool:
        return self.emotion is not None and self.emotion.is_sad

    @property
    def offers_continuity(self) -> bool:
        return self.wishes.session_continuity and self.wishes.cross_session_recall

    def signs(self) -> Signs:
        opens = bool(self.request.session) and self.history.turn == 1 and self.offers_continuity
        return Signs(
            text=self.text,
            intensity=(self.emotion and self.emotion.intensity) or 0,
            stage=self.stage_number,
            turn=self.history.turn,
            opens_session=opens,
            after_earlier_sessions=opens and bool(self.stage_number) and self._met_before(),
        )

    def _met_before(self) -> bool:
        kinds = (Session.Kind.CHAT, Session.Kind.PARTNER)
        messages = Message.objects.recallable_by(self.readers).filter(session__kind__in=kinds)
        return messages.exclude(session=self.session).exists()


def read_turn(workspace: Workspace, request: ContextRequest) -> Turn:
    session = _find_session(workspace, request.session)
    readers = readers_for(
        workspace,
        audience=request.audience,
        session=session or request.session,
        person=request.person,
    )
    speaker, people = _find_people(readers, request.person)
    message = _find_message(request, session, speaker, readers)
    if message and speaker is None and message.person:
        speaker, people = message.person, [*people, message.person]
    history = (
        read_history(session, readers, before=message, held=request.held) if session else History()
    )
    return Turn(
        request=request,
        readers=readers,
        speaker=speaker,
        wishes=wishes_of(people),
        session=session,
        message=message,
        history=history,
        lane=find_lane(session, speaker, readers) if session and speaker else None,
        now=request.at or timezone.now(),
    )


def _find_session(workspace: Workspace, id: str | None) -> Session | None:
    return (
        workspace.sessions.prefetch_related("people").filter(external_id=id).first() if id else None
    )


def _find_people(readers: Readers, name: str | None) -> tuple[Person | None, list[Person]]:
    """The speaker, and all whose wishes count. A lone reader is taken to be the speaker."""
    if name is None and len(readers.names) == 1:
        name = readers.names[0]
    people = list(
        readers.workspace.people.filter(Q(pk__in=readers.people or ()) | Q(external_id=name))
    )
    return next((person for person in people if person.external_id == name), None), people


def _find_message(
    request: ContextRequest, session: Session | None, speaker: Person | None, readers: Readers
) -> Message | None:
    if request.message is None:
        if not (session and speaker and request.text):
            return None
        return already_stored(session, readers, speaker.pk, request.text)
    if request.text:
        raise Invalid("message", "Send either `text` or `message`.")
    if not (request.session or request.person):
        raise Invalid("message", "Name its `session`, or its `person` if it has none.")
    owner = session if request.session else speaker
    message = get_message(owner, request.message, readers) if owner else None
    if message is None or message.withheld:
        raise NotFound("message", f"There is no message {request.message!r} to put in a prompt.")
    return message
