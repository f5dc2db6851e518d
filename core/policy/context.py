from typing import Annotated

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from core.policy.section import Section


class ContextPolicy(Section):
    budget: PositiveInt = 100_000
    input_limit: PositiveInt = 150_000
    reserved_tokens: NonNegativeInt = 8000
    history_share: Annotated[float, Field(ge=0, le=1)] = 0.6
    recent_turns: PositiveInt = 10
    max_memos: NonNegativeInt = 10
    deadline_seconds: PositiveFloat = 3
    due_within_hours: NonNegativeFloat = 48
    emotion_lasts_hours: NonNegativeFloat = 12
    cooldown_turns: NonNegativeInt = 5
    topic_threshold: PositiveFloat = 1.2

    def budget_for(self, asked: int | None) -> int:
        return min(asked or self.budget, self.input_limit - self.reserved_tokens)
