"""Decides whether, and how plainly, the assistant may point out a pattern."""

from dataclasses import dataclass

from context.curation.curate import Curated
from context.retrieval.candidates import Reason
from context.turn.cues import CUES
from context.turn.stages import STAGES, Style
from context.turn.turn import Turn
from conversations.models import Message

EVIDENCE_NEEDED = {Style.TENTATIVE: 2, Style.EXPLICIT: 3}


@dataclass(frozen=True)
class Surfacing:
    style: Style
    evidence: int
    reason: str

    @property
    def allowed(self) -> bool:
        return self.style != Style.SILENT


def decide_surfacing(
    *,
    stage: int | None,
    evidence: int,
    asked: bool,
    pattern_insights: bool,
    cooling_down: bool,
    counts_turns: bool = True,
) -> Surfacing:
    ceiling = STAGES[stage].style
    if ceiling == Style.SILENT:
        return Surfacing(Style.SILENT, evidence, f"stage {stage} is silent")
    if ceiling == Style.EXPLICIT and not pattern_insights:
        return Surfacing(Style.SILENT, evidence, "pattern insights are off")
    if not (counts_turns or asked):
        return Surfacing(Style.SILENT, evidence, "it takes a session and a speaker to count turns")
    if cooling_down:
        return Surfacing(Style.SILENT, evidence, "a pattern was surfaced in the last few turns")
    if evidence < (1 if asked else EVIDENCE_NEEDED[ceiling]):
        return Surfacing(Style.SILENT, evidence, "too little evidence")
    return Surfacing(ceiling, evidence, "the person asked" if asked else "enough evidence")


def surfacing_for(turn: Turn, curated: Curated) -> Surfacing:
    asked = CUES["asks_for_pattern"].within(turn.text)
    return decide_surfacing(
        stage=turn.stage_number,
        evidence=_evidence(curated, turn.stage.min_relevance),
        asked=asked,
        pattern_insights=turn.switches.pattern_insights,
        cooling_down=_cooling_down(turn),
        counts_turns=turn.lane is not None,
    )


def _evidence(curated: Curated, floor: float) -> int:
    """Earlier occasions. A memo and its message are one, so the two counts are not added."""
    said = [c for c in curated.recalled if c.message.role == Message.Role.USER]
    said = [candidate for candidate in said if candidate.relevance >= floor]
    noted = [c.memo for c in curated.memos if c.relevance >= floor and c.reason != Reason.PROBE]
    # The history of a shared memo stays with those who may see its sources.
    return max(len(said), sum(1 if memo.is_shared else memo.reinforcement_count for memo in noted))


def _cooling_down(turn: Turn) -> bool:
    last = turn.lane.surfaced_turn if turn.lane else None
    return last is not None and 0 <= turn.history.turn - last <= turn.policy.cooldown_turns
