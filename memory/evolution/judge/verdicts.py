from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

CLOSABLE_KINDS = frozenset({"goal", "open_loop"})


@dataclass(frozen=True)
class Claim:
    """A new statement, or the current text of a memo, and when it was said."""

    text: str
    kind: str
    at: datetime
    llm_written: bool = False
    from_talk: bool = False
    """Its whole message has been put to the change model."""


class Verdict(StrEnum):
    IDENTICAL = "identical"
    SAME_TOPIC = "same_topic"
    CONTRADICTS = "contradicts"
    RELATED = "related"
    DIFFERENT = "different"
    UNSURE = "unsure"
    COMPLETES = "completes"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    confidence: float
    reasoning: str
    llm_verified: bool = False
    revised_text: str = ""
