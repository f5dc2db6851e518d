"""Decides whether, and how plainly, the assistant may point out a pattern."""

from dataclasses import dataclass

from context.stages import STAGES, Style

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
    *, stage: int | None, evidence: int, asked: bool, pattern_insights: bool, cooling_down: bool
) -> Surfacing:
    ceiling = STAGES[stage].style
    if ceiling == Style.SILENT:
        return Surfacing(Style.SILENT, evidence, f"stage {stage} is silent")
    if ceiling == Style.EXPLICIT and not pattern_insights:
        return Surfacing(Style.SILENT, evidence, "pattern insights are off")
    if cooling_down:
        return Surfacing(Style.SILENT, evidence, "a pattern was surfaced in the last few turns")
    if evidence < (1 if asked else EVIDENCE_NEEDED[ceiling]):
        return Surfacing(Style.SILENT, evidence, "too little evidence")
    return Surfacing(ceiling, evidence, "the person asked" if asked else "enough evidence")
