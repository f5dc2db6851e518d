from pydantic import Field

from core.policy.section import Section


class PlaybooksPolicy(Section):
    max_bullets: int = Field(default=24, ge=1, le=200)
    probes: bool = True
    night_hour: int = Field(default=3, ge=0, le=23)
    trace_days: int = Field(default=30, ge=1, le=3650)
