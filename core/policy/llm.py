from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from core.policy.section import Section


class LlmPolicy(Section):
    daily_calls: NonNegativeInt = 10_000
    daily_tokens: NonNegativeInt = 10_000_000
    timeout_seconds: PositiveFloat = 30
    tries: PositiveInt = 3
    reply_tokens: PositiveInt = 4000
