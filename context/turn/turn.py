"""One turn's setting: who speaks, who will read, what was said, and how they feel."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from context.models import Lane
from context.turn.cues import CUES
from context.turn.emotions import EmotionalState
from context.turn.history import History
from context.turn.intent import Signs
from context.turn.lanes import felt_lately
from context.turn.privacy_switches import PrivacySwitches
from context.turn.request import ContextRequest
from context.turn.stages import STAGES, StageRules
from conversations.audiences import Readers
from conversations.models import Message, Person, Session
from core.models import Workspace
from core.policy.context import ContextPolicy

# "What do you know about me?" gets this many times the usual number of memos.
OVERVIEW_FACTOR = 5


@dataclass(frozen=True)
class Turn:
    request: ContextRequest
    readers: Readers
    speaker: Person | None
    switches: PrivacySwitches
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
    def is_staged(self) -> bool:
        return self.stage_number is not None

    @property
    def stage(self) -> StageRules:
        return STAGES[self.stage_number]

    @property
    def focus(self) -> list[Message]:
        """The focus window, oldest first."""
        return self.history.recent[: 2 * self.stage.focus_turns][::-1]

    @property
    def max_memos(self) -> int:
        if self.request.max_memos is not None:
            return self.request.max_memos
        return self.policy.max_memos * (OVERVIEW_FACTOR if self.asks_for_overview else 1)

    @cached_property
    def asks_for_overview(self) -> bool:
        return self.speaker is not None and CUES["asks_what_is_known"].within(self.text)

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
        return self.switches.session_continuity and self.switches.cross_session_recall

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
