"""What a turn was asked under, in numbers and labels, so that a trace can keep it."""

from dataclasses import dataclass

from context.turn.turn import Turn
from core.language.emotions import emotion_name


@dataclass(frozen=True, kw_only=True)
class Setting:
    #: People's keys, or None for the whole workspace.
    readers: list[int] | None
    scope: str
    stage: int | None
    emotion: str
    intensity: float | None
    mode: str
    max_memos: int
    held: int | None
    cross_session_recall: bool
    session_continuity: bool
    remember_agreements: bool
    pattern_insights: bool
    low_trust: bool
    #: A count, since the topics are someone's words.
    topics_to_avoid: int
    #: Lengths in characters.
    text: int
    system: int


def setting_of(turn: Turn) -> Setting:
    people, switches, emotion = turn.readers.people, turn.switches, turn.emotion
    return Setting(
        readers=None if people is None else sorted(people),
        scope=turn.readers.scope or "",
        stage=turn.stage_number,
        emotion=(emotion_name(emotion.primary) or "")[:50] if emotion else "",
        intensity=emotion.intensity if emotion else None,
        mode=turn.mode,
        max_memos=turn.max_memos,
        held=turn.request.held,
        cross_session_recall=switches.cross_session_recall,
        session_continuity=switches.session_continuity,
        remember_agreements=switches.remember_agreements,
        pattern_insights=switches.pattern_insights,
        low_trust=switches.low_trust,
        topics_to_avoid=len(switches.topics_to_avoid),
        text=len(turn.text),
        system=len(turn.request.system),
    )
