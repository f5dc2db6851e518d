"""What the two engines take and give."""

from dataclasses import dataclass, field
from datetime import date


@dataclass(frozen=True)
class Line:
    speaker: str
    text: str
    day: date
    from_person: bool = True
    emotion: str = ""


@dataclass(frozen=True)
class Digest:
    narrative: str = ""
    themes: list[str] = field(default_factory=list)
    emotional_journey: str = ""
    unresolved_topics: list[str] = field(default_factory=list)
    llm_written: bool = False
