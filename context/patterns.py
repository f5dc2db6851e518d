"""Weighs one turn's evidence for a pattern against its stage, switches and cooldown."""

from context.candidates import Reason
from context.curation.curate import Curated
from context.phrases import CUES
from context.surfacing import Surfacing, decide_surfacing
from context.turn import Turn
from conversations.models import Message


def surfacing_for(turn: Turn, curated: Curated) -> Surfacing:
    asked = CUES["asks_for_pattern"].within(turn.text)
    return decide_surfacing(
        stage=turn.stage_number,
        evidence=_evidence(curated, turn.stage.min_relevance),
        asked=asked,
        pattern_insights=turn.wishes.pattern_insights,
        cooling_down=_cooling_down(turn, asked=asked),
    )


def _evidence(curated: Curated, floor: float) -> int:
    """Earlier occasions. A memo and its message are one, so the two counts are not added."""
    said = [c for c in curated.recalled if c.message.role == Message.Role.USER]
    noted = [c.memo for c in curated.memos if c.relevance >= floor and c.reason != Reason.PROBE]
    # The history of a shared memo stays with those who may see its sources.
    return max(len(said), sum(1 if memo.is_shared else memo.reinforcement_count for memo in noted))


def _cooling_down(turn: Turn, *, asked: bool) -> bool:
    if turn.lane is None:
        # With no session there are no turns to count, so the assistant volunteers nothing.
        return not asked
    last = turn.lane.surfaced_turn
    return last is not None and 0 <= turn.history.turn - last <= turn.policy.cooldown_turns
