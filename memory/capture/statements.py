"""What capture is given, and what it gives back."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Turn:
    """The message before an utterance. An empty `speaker` on a user's turn means the same one."""

    role: str
    text: str
    speaker: str = ""


@dataclass(frozen=True)
class Utterance:
    """One message from a person. `at` is in their time zone, which decides what "today" is."""

    text: str
    at: datetime
    speaker: str = ""
    session_kind: str = "chat"
    previous: Turn | None = None
    reactions: int = 0


@dataclass(frozen=True)
class Statement:
    """Something worth keeping, worded to be read alone."""

    text: str
    kind: str
    fact_type: str = ""
    importance: float = 0.5
    confidence: float = 0.7
    topics: tuple[str, ...] = ()
    due_at: datetime | None = None
    priority: str = ""
    loop_type: str = ""
    uses_previous: bool = False
