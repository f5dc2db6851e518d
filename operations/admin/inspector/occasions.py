"""What a turn was asked under, in one shape whether it was just built or is a trace."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from context.result import Context
from context.turn.intent import Depth
from context.turn.setting import Setting, setting_of
from conversations.audiences import Readers
from conversations.models import Message, Person, Session
from core.models import Workspace
from playbooks.models import Trace

SWITCHES = {
    "cross_session_recall": "recall across sessions",
    "session_continuity": "continuity",
    "remember_agreements": "agreements",
    "pattern_insights": "pattern insights",
}
SOMEONE = "someone unknown or erased"
STORED_WITHIN = timedelta(minutes=10)


@dataclass(frozen=True)
class Occasion:
    workspace: Workspace
    speaker: Person | None
    session: Session | None
    at: datetime
    depth: Depth
    degraded: Sequence[str]
    #: None for a trace from an earlier release.
    setting: Setting | None
    #: When it was built, if that was not just now.
    built_at: datetime | None = None
    is_replay: bool = False

    @cached_property
    def readers(self) -> Readers | None:
        if self.setting is None:
            return None
        if (keys := self.setting.readers) is None:
            return Readers(self.workspace)
        names = dict(self.workspace.people.filter(pk__in=keys).values_list("pk", "external_id"))
        named = sorted(names.get(key, SOMEONE) for key in keys)
        return Readers(self.workspace, frozenset(keys), tuple(named))

    @property
    def switches(self) -> list[tuple[str, bool]]:
        return [(label, getattr(self.setting, name)) for name, label in SWITCHES.items()]


def of_context(context: Context) -> Occasion:
    turn = context.turn
    return Occasion(
        workspace=turn.workspace,
        speaker=turn.speaker,
        session=turn.session,
        at=turn.now,
        depth=context.intent.depth,
        degraded=context.degraded,
        setting=setting_of(turn),
        is_replay=turn.request.replay,
    )


def of_trace(trace: Trace) -> Occasion:
    details = trace.details
    return Occasion(
        workspace=trace.workspace,
        speaker=trace.person,
        session=trace.session,
        at=trace.at,
        depth=Depth(details.get("depth", Depth.FULL)),
        degraded=details.get("degraded", []),
        setting=Setting(**details["setting"]) if "setting" in details else None,
        built_at=trace.created_at,
    )


def message_of(trace: Trace) -> Message | None:
    """An app may send `text` and store it after the reply. It is known by its place and length."""
    then = of_trace(trace)
    if trace.message or not (then.setting and then.readers and trace.session):
        return trace.message
    said = Message.objects.recallable_by(then.readers).filter(
        session=trace.session,
        person=trace.person,
        role=Message.Role.USER,
        at__range=(trace.at, trace.at + STORED_WITHIN),
    )
    first = said.order_by("at", "pk").first()
    return first if first and len(first.text) == then.setting.text else None
