from pydantic import PositiveInt

from core.policy.section import Section


class SummariesPolicy(Section):
    first_at: PositiveInt = 30
    kept_verbatim: PositiveInt = 15
    again_every: PositiveInt = 20
    reflection_first_at: PositiveInt = 20
    reflection_kept_verbatim: PositiveInt = 12
    reflection_again_every: PositiveInt = 15
    tokens: PositiveInt = 500
    themes: PositiveInt = 5
    quiet_minutes: PositiveInt = 30
