from dataclasses import dataclass
from typing import Literal

ReferenceType = Literal["person", "event", "agreement", "feeling", "time"]


@dataclass(frozen=True)
class Reference:
    type: ReferenceType
    text: str
    confidence: float
    explicit: bool = False
    # What to search for besides the message, if the message alone would not find it.
    query: str = ""
