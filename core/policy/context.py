from typing import Self

from pydantic import model_validator
from pydantic_core import PydanticCustomError

from core.policy.section import PolicySection, number

LEAST_BUDGET = 300
MOST_TOKENS = 100_000_000
YEAR_IN_HOURS = 365 * 24


class ContextPolicy(PolicySection):
    budget: int = number(
        100_000, LEAST_BUDGET, MOST_TOKENS, "Tokens in a prompt, when a request names no budget."
    )
    input_limit: int = number(
        150_000, LEAST_BUDGET, MOST_TOKENS, "The most tokens that your model takes in."
    )
    reserved_tokens: int = number(
        8000, 0, MOST_TOKENS, "Kept free under the input limit, for tools and the reply."
    )
    history_share: float = number(
        0.6, 0, 1, "The share of the spare budget that goes to the summary and older messages."
    )
    retrieved_tokens: int = number(
        2000, 1, MOST_TOKENS, "The most tokens of memos and recalled messages, outside stages."
    )
    recent_turns: int = number(10, 1, 1000, "Turns that go in before anything retrieved.")
    max_memos: int = number(10, 0, 1000, "Memos in a prompt, when a request names no number.")
    deadline_seconds: float = number(3, 0.01, 300, "For all the LLM calls of one turn.")
    due_within_hours: float = number(48, 0, YEAR_IN_HOURS, "How early an open loop counts as due.")
    emotion_lasts_hours: float = number(
        12, 0, YEAR_IN_HOURS, "How long an emotion carries over to later turns."
    )
    cooldown_turns: int = number(5, 0, 10_000, "Silent turns after a pattern is pointed out.")
    topic_threshold: float = number(
        1.2, 0.01, 100, "How close a text must be to an avoided topic. Lower keeps more out."
    )

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if self.input_limit - self.reserved_tokens < LEAST_BUDGET:
            raise PydanticCustomError(
                "together",
                f"The input limit ({self.input_limit:,}) must exceed the reserved tokens "
                f"({self.reserved_tokens:,}) by {LEAST_BUDGET} or more, or no prompt would fit.",
                {"fields": ("input_limit", "reserved_tokens")},
            )
        return self

    def budget_for(self, asked: int | None) -> int:
        return min(asked or self.budget, self.input_limit - self.reserved_tokens)
