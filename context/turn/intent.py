"""Decides what a turn calls for, and so how deep recall may go."""

from dataclasses import dataclass
from enum import StrEnum

from context.turn.cues import CUES
from context.turn.stages import OPENING_TURNS

ACUTE, HIGH, RAISED = 9, 8, 6
LAST_STAGE = 4


class Purpose(StrEnum):
    AVOID_RECALL = "avoid_recall"
    EMOTIONAL_VALIDATION = "emotional_validation"
    RECALL_COMMITMENT = "recall_commitment"
    STAGE_ENFORCEMENT = "stage_enforcement"
    OFFER_CONTINUITY = "offer_continuity"
    GENERAL = "general"


class Depth(StrEnum):
    NONE = "none"
    MINIMAL = "minimal"
    LIGHT = "light"
    FULL = "full"

    @property
    def leaves_session(self) -> bool:
        return self in (Depth.LIGHT, Depth.FULL)


@dataclass(frozen=True)
class Intent:
    name: Purpose
    depth: Depth
    reason: str


@dataclass(frozen=True)
class Signs:
    text: str = ""
    intensity: float = 0
    stage: int | None = None
    turn: int = 1
    opens_session: bool = False
    after_earlier_sessions: bool = False


def decide_intent(signs: Signs) -> Intent:
    return _by_feeling(signs) or _by_words(signs) or _by_stage(signs)


def _by_feeling(signs: Signs) -> Intent | None:
    if signs.intensity >= ACUTE:
        return Intent(Purpose.AVOID_RECALL, Depth.NONE, f"intensity is {ACUTE} or more")
    if CUES["distress"].within(signs.text):
        return Intent(Purpose.AVOID_RECALL, Depth.NONE, "words of acute distress")
    if signs.intensity >= HIGH:
        return Intent(Purpose.EMOTIONAL_VALIDATION, Depth.MINIMAL, f"intensity is {HIGH} or more")
    return None


def _by_words(signs: Signs) -> Intent | None:
    if phrase := CUES["commitment"].find(signs.text):
        return Intent(Purpose.RECALL_COMMITMENT, Depth.FULL, f'the message says "{phrase[0]}"')
    if signs.stage not in (None, LAST_STAGE) and CUES["stage_skip"].within(signs.text):
        return Intent(Purpose.STAGE_ENFORCEMENT, Depth.MINIMAL, "an attempt to skip a stage")
    return None


def _by_stage(signs: Signs) -> Intent:
    match signs.stage:
        case None if signs.opens_session:
            return Intent(Purpose.OFFER_CONTINUITY, Depth.FULL, "the first turn of the session")
        case None:
            return Intent(Purpose.GENERAL, Depth.FULL, "no stage")
        case 0:
            return Intent(Purpose.STAGE_ENFORCEMENT, Depth.MINIMAL, "stage 0")
        case 1:
            return _while_listening(signs)
        case _ if signs.opens_session and signs.after_earlier_sessions:
            reason = "the first turn, after earlier sessions"
            return Intent(Purpose.OFFER_CONTINUITY, Depth.LIGHT, reason)
        case 2:
            return Intent(Purpose.RECALL_COMMITMENT, Depth.LIGHT, "stage 2")
        case stage:
            return Intent(Purpose.RECALL_COMMITMENT, Depth.FULL, f"stage {stage}")


def _while_listening(signs: Signs) -> Intent:
    name = Purpose.EMOTIONAL_VALIDATION
    if signs.turn <= OPENING_TURNS:
        return Intent(name, Depth.MINIMAL, f"stage 1, up to turn {OPENING_TURNS}")
    if signs.intensity >= RAISED:
        return Intent(name, Depth.MINIMAL, f"stage 1, at intensity {RAISED} or more")
    return Intent(name, Depth.LIGHT, "stage 1")
