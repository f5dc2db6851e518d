from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from core.policy.section import Section

Share = Annotated[float, Field(ge=0, le=1)]


class MemosPolicy(Section):
    candidate_similarity: Share = 0.65
    candidates: PositiveInt = 10
    conflict_confidence_factor: Share = 0.8
    archive_below: Share = 0.2
    decay_rate: NonNegativeFloat = 0.1
    fact_decay_rate: NonNegativeFloat = 0.02
